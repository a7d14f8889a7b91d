import { Refusal } from "../../core/refusal.ts";

const NAME_START = String.raw`\p{L}_:`;
/** XML Schema leaves the underscore out of `\w`. Authors and other checkers count it in, and so does this. */
const CLASSES: Readonly<Record<string, string>> = {
  d: String.raw`\p{Nd}`,
  s: String.raw` \t\n\r`,
  w: String.raw`\p{L}\p{M}\p{N}\p{S}_`,
  i: NAME_START,
  c: String.raw`${NAME_START}\p{M}\p{Nd}.\-`,
};
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t" };
const BLOCKS: Readonly<Record<string, string>> = {
  IsBasicLatin: String.raw`\u0000-\u007f`,
  "IsLatin-1Supplement": String.raw`\u0080-\u00ff`,
  "IsLatinExtended-A": String.raw`\u0100-\u017f`,
  "IsLatinExtended-B": String.raw`\u0180-\u024f`,
  IsGreek: String.raw`\u0370-\u03ff`,
  IsCyrillic: String.raw`\u0400-\u04ff`,
  IsHiragana: String.raw`\u3040-\u309f`,
  IsKatakana: String.raw`\u30a0-\u30ff`,
  IsCJKUnifiedIdeographs: String.raw`\u4e00-\u9fff`,
};

const literal = (letter: string): string => `\\u{${letter.codePointAt(0)?.toString(16)}}`;

/** A letter, or a set of them, in a form that may stand both inside and outside brackets. */
function atom(token: string): string {
  if (token[0] !== "\\") return literal(token);
  const [, letter = "", name] = /^\\(.)(?:\{(.*)\})?$/su.exec(token) ?? [];
  const members = name === undefined ? CLASSES[letter.toLowerCase()] : (BLOCKS[name] ?? `\\p{${name}}`);
  if (members) return `[${letter === letter.toUpperCase() ? "^" : ""}${members}]`;
  if (!CONTROLS[letter] && /^[a-z\d]?$/i.test(letter)) throw new SyntaxError(`${token} means nothing in XML Schema`);
  return literal(CONTROLS[letter] ?? letter);
}

/** Takes the tokens after an opening bracket, up to its closing one. */
function bracketed(tokens: string[]): string {
  const negation = tokens[0] === "^" ? tokens.shift() : "";
  let members = "";
  for (let token = tokens.shift(); token !== "]"; token = tokens.shift()) {
    if (token === undefined) throw new SyntaxError("a bracket is not closed");
    if (token === "-" && tokens[0] === "[") {
      tokens.shift();
      const less = bracketed(tokens);
      if (tokens.shift() !== "]") throw new SyntaxError("a subtraction must end its brackets");
      return `[[${negation}${members}]--${less}]`;
    }
    const member = atom(token);
    const isRange = tokens[0] === "-" && member[0] !== "[" && !/^[[\]]?$/.test(tokens[1] ?? "");
    members += isRange ? `${member}${tokens.shift()}${atom(tokens.shift() as string)}` : member;
  }
  return `[${negation}${members}]`;
}

/** An XML Schema pattern. It must match the whole text, and `^` and `$` are ordinary letters in it. */
export function compilePattern(source: string): RegExp {
  const tokens: string[] = source.match(/\\[pP]\{[^}]*\}|\\.|./gsu) ?? [];
  let translated = "";
  try {
    for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
      if (token === "[") translated += bracketed(tokens);
      else if (token === ".") translated += String.raw`[^\n\r]`;
      else translated += /^[\w(){}|*+?,:=!]$/.test(token) ? token : atom(token);
    }
    // Compiled alone first, so that a stray parenthesis cannot pair with those that anchor it.
    return new RegExp(`^(?:${new RegExp(translated, "v").source})$`, "v");
  } catch (error) {
    const cause = (error as Error).message.split(": ").at(-1)?.toLowerCase();
    throw new Refusal("invalid_file", `The pattern "${source}" is not valid: ${cause}.`);
  }
}
