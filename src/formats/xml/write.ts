/** What XML 1.0 cannot hold in any spelling. */
const UNWRITABLE = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

export const writable = (text: string): string => text.replace(UNWRITABLE, "\ufffd");

/** Text that stays text, between tags or in a quoted attribute, in XML and in HTML. */
export const escapeXml = (text: string): string =>
  /[^\w .-]/.test(text) ? writable(text).replace(/[<>&"'\t\n\r]/g, (mark) => `&#${mark.charCodeAt(0)};`) : text;

/** Markup that `tag` made, as opposed to text that has yet to be escaped. */
export interface Markup {
  readonly markup: string;
}

/** False and undefined are left out, so that a part may be conditional. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

function written(content: Content): string {
  if (content === undefined || content === false) return "";
  if (typeof content !== "object") return escapeXml(String(content));
  return "markup" in content ? content.markup : content.reduce<string>((text, part) => text + written(part), "");
}

export function tag(
  name: string,
  attributes: Readonly<Record<string, string | number | boolean | undefined>>,
  ...content: Content[]
): Markup {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escapeXml(String(value))}"`,
  );
  return { markup: `<${name}${pairs.join("")}>${written(content)}</${name}>` };
}

export const xmlDocument = ({ markup }: Markup): string => `<?xml version="1.0" encoding="UTF-8"?>\n${markup}\n`;
