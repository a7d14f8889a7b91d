// The little of Node that the settings and the audit log use, on .NET. The build puts it in place of `node:*` and the globals.
import { machine } from "./outside.ts";

export const existsSync = (path: string): boolean => machine.Exists(path);
export const readFileSync = (path: string): string => machine.Read(path);
export const readdirSync = (folder: string): string[] => [...machine.List(folder)];
export const mkdirSync = (path: string): void => machine.MakeFolder(path);
export const rmSync = (path: string): void => machine.Delete(path);
export const appendFileSync = (path: string, text: string): void => machine.Append(path, text);
export const homedir = (): string => machine.UserFolder;
export const join = (...parts: string[]): string => machine.Join(parts);
export const resolve = (path: string): string => machine.Resolve(path);
export const win32 = { join };

export function statSync(path: string): { size: number } | undefined {
  const size = machine.Size(path);
  return size < 0 ? undefined : { size };
}

/** .NET has decoded the file already, by its byte order mark. */
export class TextDecoder {
  decode(text: string): string {
    return text;
  }
}

const variables = new Map<string, string | undefined>();
function variable(name: string): string | undefined {
  if (!variables.has(name)) variables.set(name, machine.Variable(name) ?? undefined);
  return variables.get(name);
}

export const process = {
  platform: machine.Windows ? "win32" : "linux",
  pid: machine.ProcessId,
  env: new Proxy({}, { get: (_, name) => variable(String(name)) }),
};
