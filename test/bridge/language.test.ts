// The add-ins' scripts are mostly tested under Node, so Jint must agree with it. Resuming after `await` is where it has not.
import { expect, test } from "vitest";
import { onRuntimes } from "./dotnet.ts";

const AWAITED = { A: "[5, 6]", N: "1", O: "o", K: '"a"', Z: "null" };

/** A capital is an awaited value, and `s()` a side effect that must happen once. */
const EXPRESSIONS = `
  A[0]; A[s()]; A[N]; A?.[0]; A.length; A.map((x) => x + 1)[0]; A[0] + A[1]; O.b.c; O.z?.c; O[K]; o[K]; Z?.a.b;
  O.f(s(), N); o.f(s(), N, s()); o.f?.(N); list(list(s(), N)); Math.max(s(), ...A); new Set(A).size;
  [s(), N, s()]; [...A, N]; ({ a: s(), b: N }); ({ k: s(), ...O }); ({ [K]: N }); \`\${s()}\${N}\${s()}\`;
  s() + N; s() && N; Z ?? N; N ? s() : 0; s() ? N : 0; !N; typeof N; K in o; (s(), N); (o.a += N); (o.w ??= N)
`.split(";");

const BODIES = [
  (value) => value,
  (value) => `{ return ${value} }`,
  (value) => `{ const [x, y] = [${value}, s()]; return [x, y] }`,
  (value) => `{ if (${value}) return 1; return 2 }`,
  (value) => `{ const all = []; for (const _ of [1, 2]) all.push(${value}); return all }`,
  (value) => `{ const all = []; for (const one of [${value}, s()]) all.push(one); return all }`,
  (value) => `{ try { return ${value} } finally { s() } }`,
  (value) => `{ switch (${value}) { case 1: return s(); default: return 0 } }`,
];

const functions = EXPRESSIONS.flatMap((expression) => {
  const value = expression.trim().replace(/\b[A-Z]\b/g, (name) => `(await later(${AWAITED[name]}))`);
  return BODIES.map((body) => `async () => ${body(value)}`);
});

const code = `
  let effects, o;
  const [s, later, list] = [() => ++effects, async (value) => ((effects += 10), value), (...all) => all];
  return (async () => {
    const results = [];
    for (const run of [${functions}]) {
      [effects, o] = [0, { a: 3, b: { c: 4 }, f(...given) { return [this === o, given] } }];
      const result = await run();
      results.push(JSON.stringify([result, effects]));
    }
    return results;
  })()`;

const named = (results) => Object.fromEntries(functions.map((source, at) => [source, results[at]]));

onRuntimes(({ shared }) => {
  test("an await gives the same value and side effects as in Node, wherever in an expression it stands", async () => {
    expect(named(await shared().call("probe", { code }))).toEqual(named(await new Function(code)()));
  });
});
