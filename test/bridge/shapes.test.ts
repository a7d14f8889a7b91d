import { expect, test } from "vitest";
import { onRuntimes, refusal } from "./dotnet.ts";

const PRELUDE = `const S = type("Shapes"), Id = type("ElementId"), make = (name) => type(name).new(), e = make("Element");`;

/** For each shape: a script, and what it returns or the error that it throws. */
const SHAPES = {
  "overloads that differ in number type": [
    [`make("Parameter").Set(3)`, /ambiguous.*Set\(Int32\); Set\(Double\)/],
    [`make("Twin").Set(3.5)`, /ambiguous/],
    [`make("Parameter").Set(null)`, /ambiguous/],
    [`make("Parameter").Set(true)`, /fits none/],
    [`["Parameter", "Twin"].map((name) => make(name)["Set(Double)"](3))`, ["double", "double"]],
    [`[make("Parameter").Set("3"), make("Parameter").Set(Id.new(3n))]`, ["string", "id"]],
  ],
  constructors: [
    [`Id.new(5)`, /ambiguous/],
    [`[Id.new(5n).Made, Id.new("Walls").Made, Id["new(Int64)"](5e9).Value]`, ["long", "category", 5e9]],
    [`Id["new(Int64)"](5.5)`, /whole number/],
    [`Id["new(Int32)"](5e9)`, /out of range/],
    [`Id["new(Int64)"]("5")`, /fits none/],
  ],
  "64-bit ids": [
    [`[Id.new(2n ** 53n - 1n).Value, Id.new(2n ** 53n + 1n).Value]`, [2 ** 53 - 1, "9007199254740993"]],
    [`Id["new(Int64)"](2 ** 60)`, /must be a BigInt/],
    [`Id.new(2n ** 64n)`, /out of range/],
  ],
  "enums and flags": [
    [`[S.Flags("A, C"), type("Category").Walls, "Roofs" in type("Category")]`, ["A, C", "Walls", false]],
    [`S.Flags(12345)`, /fits none/],
    [`S.Flags("5")`, /no value named "5"/],
    [`Id.new("Walls, Doors")`, /no value named/],
    [`S.Pick("Walls")`, /ambiguous/],
    [`S["Pick(Category)"]("Walls")`, "category"],
  ],
  "loose values": [
    [`S.Whole(2.7)`, /whole number/],
    [`(e.Height = NaN)`, /finite/],
    [`(e.Height = undefined)`, /fits none/],
    [`S.Take({ Name: "x" })`, /fits none/],
    [`[S.Optional(1), S.Optional(1, 2)]`, ["1 7", "1 2"]],
  ],
  "object and generic parameters": [
    [`S.TypeOf(1)`, /fits none/],
    [`[S.TypeOf(clr.box("Int16", 1)), S.TypeOf(clr.box(type("Sides"), "A"))]`, ["Int16", "Sides"]],
    [`clr.generic(S, "Generic", clr.type("System.Int32"), 4)`, "Int32 4"],
    [`S.Generic("x")`, /fits none/],
  ],
  "ref and out": [
    [`S.StationOffset(2)`, [null, 2, -2]],
    [`S["StationOffset(Double,ref Double,ref Double)"](2, 10, 0)`, [null, 12, -2]],
    [`S.Load("door").map((item) => item === true || item.Name)`, [true, "door"]],
  ],
  "named indexers": [[`e.get_Parameter("Doors")`, "of Doors"]],
  "string indexers": [
    [`[make("Map").Size, make("Map").get_Item("Size")]`, [2, "entry Size"]],
    [`make("Map").other`, /no member other/],
  ],
  "arrays as collections": [
    [`[S.Many([Id.new(1n)]), S.Many([e, make("Wall")])]`, ["1 ids", "2 elements"]],
    [`[S.Distinct(["a", "b", "a"]), S.Sum([[1, 2], [3]])]`, [2, 6]],
    [`S.Many([e, Id.new(1n)])`, /fits none/],
  ],
  "returned collections": [
    [`[...make("Map"), ...clr.list(S.Set).map((item) => item * 2)]`, ["a", "b", 2, 4]],
    [`S.Set.map`, /no member map/],
  ],
  "types as arguments": [
    [`S.OfClass(type("Wall"))`, "Wall"],
    [`type("Wal")`, /has a type StandIn.Wal/],
    [`[clr.has("StandIn.Wall"), clr.has("StandIn.Wal")]`, [true, false]],
    [`clr.type("System.Collections.Generic.List", type("Wall")).new().Count`, 0],
  ],
  "runtime types and hidden members": [
    [`[S.Hidden.Kind, S.Hidden.Width, S.Take(S.Hidden), S.Take(e)]`, ["wall", 0.2, "wall", "element"]],
    [`[clr.is(S.Hidden, type("Wall")), clr.is(e, type("Wall")), clr.typeName(e)]`, [true, false, "StandIn.Element"]],
  ],
  "an override with only a setter": [[`((t) => ((t.Name = "Brick"), t.Name))(make("ElementType"))`, "Brick!"]],
  structs: [
    [`type("Point").new(1, 2, 3).Y`, 2],
    [`(type("Point").new(1, 2, 3).X = 5)`, /struct/],
    [`(type("Point").new(1, 2, 3).Y = 5)`, /struct/],
  ],
  "misspelt members": [
    [`e.Nmae`, /no member Nmae/],
    [`(e.Nmae = "x")`, /no member Nmae/],
    [`(e.Kind = "x")`, /no member Kind that can be set/],
    [`["Nmae" in e, "Name" in e]`, [false, true]],
  ],
  "equality and operators": [
    [`[Id.new(1n) === Id.new(1n), Id.new(1n).Equals(Id.new(1n))]`, [false, true]],
    [`((P) => P.op_Addition(P.new(1, 2, 3), P.new(1, 1, 1)).Z)(type("Point"))`, 4],
    [`e + e`, /not text or a number/],
  ],
  using: [[`{ { using lock = model.Lock(); } return clr.list(model.History); }`, ["unlock"]]],
  events: [
    [
      `{ const seen = [], hear = (what) => seen.push(what);
         model.add_Changed(hear); model.Raise("a"); model.remove_Changed(hear); model.Raise("b"); return seen; }`,
      ["a"],
    ],
    [`{ const seen = []; model.add_Changed((what) => seen.push(what)); model.RaiseElsewhere(); return seen; }`, []],
  ],
  "an interface from a script": [
    [`S.Ask(clr.implement(type("ILoadOptions"), { OnFound: (inUse) => [inUse, "A, B"] }))`, "True A, B"],
    [`clr.implement(type("ILoadOptions"), {})`, /needs a method OnFound/],
    [`S.Ask(clr.implement(type("ILoadOptions"), { OnFound: () => true }))`, /in an array/],
  ],
  exceptions: [
    [
      `{ try { S.Fail(); } catch (error) { return [error.message, error.clrType, error.exception.ErrorStatus]; } }`,
      ["Not open for write.", "StandIn.HostError", "B"],
    ],
  ],
  "serialising a wrapper": [
    [`JSON.stringify(e)`, /cannot be serialised/],
    [`({ e })`, /plain data.*Element/],
  ],
  "limits of the engine": [
    [`(function again() { return 1 + again(); })()`, /stack/i],
    [`{ let deep = []; for (let i = 0; i < 1e5; i++) deep = [deep]; return deep; }`, /nested more than 64/],
    [`0 / 0`, /plain data.*NaN/],
    [`typeof importNamespace + typeof System`, "undefinedundefined"],
  ],
  columns: [
    [
      `clr.each(clr.each(Id, "new(Int64)", clr.column([5, "9007199254740993"], "Int64")), "Value")`,
      [5, "9007199254740993"],
    ],
    [`clr.each(clr.each(clr.column(model.Vertices(3)), "Location"), "Y")`, [0, 0.5, 1]],
    [`clr.each(clr.column([make("Parameter"), null, make("Twin")]), "Set(Double)", 3)`, ["double", null, "double"]],
    [`clr.each(clr.only(clr.column([e, make("Twin")]), type("Twin")), "Set(Double)", 1)`, [null, "double"]],
    [`clr.each(clr.column([make("Parameter")]), "Set", 3)`, /2 members of Parameter fit Set/],
    [`clr.each(clr.column([e]), "Guessed")`, /0 members of Element fit Guessed/],
    [`clr.each(clr.column([e]), "Equals", clr.column([e, e]))`, /all of one length/],
    [`clr.column([e])`, /must be plain data/],
    [`clr.plain({ numbers: clr.column([1, 2.5], "Double") }).numbers.map((one) => one * 2)`, [2, 5]],
    [`clr.names(clr.type("System.DayOfWeek")).Friday`, 5],
  ],
  "async handlers": [
    [`(async () => (await Promise.all([1, (async () => (await 1) + 1)()])).join())()`, "1,2"],
    [`(async () => { await 1; e.Guessed; })()`, /no member Guessed/],
    [`new Promise(() => {})`, /will never happen/],
  ],
  "the bulk reader": [
    [`clr.list(clr.pluck(model.Vertices(2), ["Location.Y", "Location.X"]))`, [0, 0, 0.5, 1]],
    [`clr.column(clr.pluck(model.Vertices(2), ["Location.Y", "Location.X"]))`, [0, 0, 0.5, 1]],
    [
      `{ const all = clr.column(clr.pluck(model.Vertices(3), ["Location.X", "Location.Y"])), axis = (at) => clr.slice(all, at * 2, 2);
        return clr.list(clr.each(type("Point"), "new(Double,Double,Double)", axis(0), axis(1), axis(2))).map(({ X, Y, Z }) => [X, Y, Z]); }`,
      [
        [0, 1, 2],
        [0, 0.5, 1],
      ],
    ],
    [`clr.pluck(model.Vertices(2), ["Location.W"])`, /no member W/],
    [`clr.pluck(model.Vertices(2), ["Location"])`, /not a number/],
    [`clr.pluck(model.Vertices(2), ["Handle"])`, /would be rounded/],
  ],
};

onRuntimes(({ shared }) => {
  test.for(Object.entries(SHAPES))("the binder is strict about %s", async ([, probes]) => {
    for (const [script, expected] of probes) {
      const code = PRELUDE + (script.startsWith("{") ? script : `return ${script};`);
      const ending = expected instanceof RegExp ? { message: expect.stringMatching(expected) } : { answered: expected };
      expect.soft(await refusal(shared().call("probe", { code })), script).toMatchObject(ending);
    }
  });
});
