// The conformance suite imports fs.globSync, which Node 20 lacks, although the server scenarios never call it.
import { register } from "node:module";

const patched = 'export * from "node:fs"; export { default } from "node:fs"; export const globSync = undefined;';
const hooks = `export const resolve = (specifier, context, next) =>
  /^(node:)?fs$/.test(specifier) && context.parentURL?.includes("/conformance/dist/")
    ? { url: ${JSON.stringify(`data:text/javascript,${encodeURIComponent(patched)}`)}, shortCircuit: true }
    : next(specifier, context);`;

register(`data:text/javascript,${encodeURIComponent(hooks)}`);
