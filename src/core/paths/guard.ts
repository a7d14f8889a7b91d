import { fileURLToPath } from "node:url";
import { Refusal } from "../refusal.ts";
import {
  CREDENTIAL_NAMES,
  credentialFolders,
  type Machine,
  outputFolders,
  pathsOf,
  systemFolders,
  userPlaces,
} from "./places.ts";

export interface PathRules {
  /** Plumbline's own settings, logs and backups. */
  readonly ownFolders: readonly string[];
  /** From `--root`. */
  readonly roots: readonly string[];
  /** The only network shares that may be used. */
  readonly trustedShares: readonly string[];
  /** Patterns that are blocked besides the built-in folders. `*` crosses folders. */
  readonly blocked: readonly string[];
  /** Patterns that take the place of the usual output folders. */
  readonly outputs?: readonly string[] | undefined;
  /** Whether every input is held to what `confinedInput` allows. */
  readonly confined?: boolean | undefined;
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])(\s*\..*)?$/i;

const deny = (message: string): Refusal => new Refusal("permission_denied", message);

/** Every path that any operation takes goes through here. Each method returns the real path, which is the one to use. */
export class PathGuard {
  constructor(
    private readonly machine: Machine,
    private readonly rules: PathRules,
    private readonly documentFolders: () => readonly string[],
  ) {}

  /** A file to read. */
  input(given: string): string {
    return this.rules.confined ? this.confinedInput(given) : this.resolve(given);
  }

  /** The real path, unless it is one that is never used. Says nothing of whether it may be read or written. */
  resolve(given: string): string {
    const written = this.#absolute(given);
    // Merely resolving a path on a share signs in to its server, so shares are checked first.
    this.#checkShare(written);
    const path = this.#absolute(this.machine.real(written));
    this.#checkShare(path);
    const reason = this.#blocked(path);
    if (reason) throw deny(`${path} is ${reason}, which Plumbline never reads or writes.`);
    return path;
  }

  /** A file to read where nobody approves the call, as in a script. */
  confinedInput(given: string): string {
    const path = this.resolve(given);
    if (this.#inProject(path)) return path;
    throw deny(`${path} is outside the --root folders and the folders of open documents, where scripts may read.`);
  }

  /** A file to write. */
  output(given: string): string {
    const path = this.resolve(given);
    const { machine, rules } = this;
    if (pathsOf(machine).basename(path).startsWith(".")) throw deny(`${path} would be a hidden file.`);
    const usual = [...outputFolders(machine), ...(this.#isTop(machine.workingFolder) ? [] : [machine.workingFolder])];
    const allowed = rules.outputs ? this.#matches(path, rules.outputs) : this.#inAny(path, usual);
    if (allowed || this.#inProject(path)) return path;
    const others = rules.outputs?.join(", ") ?? "the working folder, Documents, Desktop, Downloads and temp";
    throw deny(
      `${path} is outside the folders where outputs may go: --root folders, the folders of open documents, ${others}.`,
    );
  }

  /** A document that lies in the home or at a drive's root opens only that folder, not all that is below it. */
  #inProject(path: string): boolean {
    const parent = this.#key(pathsOf(this.machine).dirname(path));
    const opens = (folder: string): boolean =>
      this.#isTop(folder) ? this.#key(folder) === parent : this.#in(path, folder);
    return this.documentFolders().some(opens) || this.#inAny(path, this.rules.roots);
  }

  #absolute(given: string): string {
    const { machine } = this;
    const windows = machine.platform === "win32";
    let path = given.trim().replace(/^"(.*)"$/, "$1");
    if (/^file:\/\/\//i.test(path)) path = fileURLToPath(path, { windows });
    if (path === "" || path.includes("\0"))
      throw new Refusal("invalid_input", `${JSON.stringify(given)} is not a path.`);
    path = path.replace(/^~(?=$|[\\/])/, () => machine.userHome);
    if (!windows) {
      if (path.startsWith("\\\\")) throw deny(`${given} is a Windows network path. Mount the share and use that path.`);
      return pathsOf(machine).resolve(machine.workingFolder, path);
    }
    path = path
      .replaceAll("/", "\\")
      .replace(/^\\(\\[?.]|\?\?)\\UNC\\/i, "\\\\")
      .replace(/^\\(\\[?.]|\?\?)\\(?=[a-z]:\\)/i, "");
    // Windows drops the dots and spaces that end a name, so `Windows. ` is `Windows`.
    const parts = pathsOf(machine).resolve(machine.workingFolder, path).split("\\");
    const names = parts.map((part) => part.replace(/[. ]+$/, ""));
    const odd = names.some(
      (name, at) => WINDOWS_DEVICE.test(name) || (at > 0 && name.includes(":")) || (!name && parts[at]),
    );
    if (odd || /^\\(\\[?.]|\?\?)\\/.test(path)) throw deny(`${given} names a device or a stream, not a file.`);
    return names.join("\\");
  }

  #checkShare(path: string): void {
    if (!path.startsWith("\\\\") || this.rules.trustedShares.some((share) => this.#in(path, this.#absolute(share))))
      return;
    throw deny(`${path} is on a network share that is not trusted. Add the share to trustedShares in the settings.`);
  }

  #blocked(path: string): string | undefined {
    const { machine, rules } = this;
    if (this.#inAny(path, rules.ownFolders)) return "part of Plumbline's own state";
    const named = path.split(pathsOf(machine).sep).some((name) => CREDENTIAL_NAMES.test(name));
    if (named || this.#inAny(path, credentialFolders(machine)))
      return "in a place for credentials and program settings";
    if (this.#matches(path, rules.blocked)) return "among the blocked paths";
    const places = userPlaces(machine).filter((place) => pathsOf(machine).dirname(place) !== place);
    return this.#inAny(path, systemFolders(machine)) && !this.#inAny(path, places) ? "in a system folder" : undefined;
  }

  #isTop(folder: string): boolean {
    const { machine } = this;
    const path = machine.real(folder);
    return pathsOf(machine).dirname(path) === path || this.#in(machine.real(machine.userHome), path);
  }

  #inAny(path: string, folders: readonly string[]): boolean {
    return folders.some((folder) => this.#in(path, this.#absolute(this.machine.realFolder(this.#absolute(folder)))));
  }

  #in(path: string, folder: string): boolean {
    return this.#key(path).startsWith(this.#key(folder));
  }

  #matches(path: string, patterns: readonly string[]): boolean {
    return patterns.some((pattern) => {
      const expanded = pattern.replace(/\$\{TEMP\}/g, () => this.machine.temp);
      // The part before the first wildcard is a real folder, and may be behind a link.
      const [, folder = "", rest = ""] = /^([^*?]*(?:[\\/]|$))?(.*)$/s.exec(expanded) ?? [];
      const start = folder && this.#key(this.machine.real(this.#absolute(folder)));
      const literal = (text: string): string => text.replace(/[.+^${}()|[\]\\*?]/g, "\\$&");
      const wild = literal(rest && this.#key(rest))
        .replaceAll("\\*", ".*")
        .replaceAll("\\?", ".");
      return new RegExp(`^${literal(start)}${wild}`, "s").test(this.#key(path));
    });
  }

  /** For comparing: one separator, one at the end, and one letter case where the disks usually ignore it. */
  #key(path: string): string {
    const { platform } = this.machine;
    const slashed = `${platform === "win32" ? path.replaceAll("\\", "/") : path}/`.replace(/\/+$/, "/");
    return platform === "linux" ? slashed : slashed.normalize("NFC").toLowerCase();
  }
}
