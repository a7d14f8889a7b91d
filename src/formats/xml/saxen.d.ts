// The part of saxen that is used. It ships no declarations.
declare module "saxen" {
  type Decode = (text: string) => string;
  type Where = () => { line: number; column: number };

  export class Parser {
    on(event: "openTag", hook: (name: string, attributes: () => Record<string, string>, decode: Decode) => void): this;
    on(event: "closeTag", hook: (name: string) => void): this;
    on(event: "text", hook: (text: string, decode: Decode) => void): this;
    on(event: "cdata", hook: (text: string) => void): this;
    on(event: "error" | "warn", hook: (error: Error, where: Where) => void): this;
    parse(xml: string): void;
  }
}
