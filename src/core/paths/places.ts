import path from "node:path";

/** What the path guard needs to know of a machine. */
export interface Machine {
  readonly platform: NodeJS.Platform;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly userHome: string;
  readonly workingFolder: string;
  readonly temp: string;
  /** The path with links and short names resolved, as far as it exists. */
  real(path: string): string;
  /** The same for a folder that a rule names. There are dozens, so the answer may be a moment old. */
  realFolder(path: string): string;
}

export const pathsOf = ({ platform }: Machine): path.PlatformPath => (platform === "win32" ? path.win32 : path.posix);

const POSIX_SYSTEM = [
  "/bin",
  "/boot",
  "/dev",
  "/etc",
  "/lib",
  "/lib64",
  "/proc",
  "/run",
  "/sbin",
  "/sys",
  "/usr",
  "/var",
];
const MAC_SYSTEM = ["/System", "/Library", "/Applications", "/private/etc", "/private/var"];
const WINDOWS_SYSTEM = {
  SystemRoot: "C:\\Windows",
  ProgramFiles: "C:\\Program Files",
  "ProgramFiles(x86)": "C:\\Program Files (x86)",
  ProgramData: "C:\\ProgramData",
};

export function systemFolders({ platform, env }: Machine): string[] {
  if (platform === "win32")
    return Object.entries(WINDOWS_SYSTEM).flatMap(([name, usual]) => [usual, env[name] ?? usual]);
  return platform === "darwin" ? [...POSIX_SYSTEM, ...MAC_SYSTEM] : POSIX_SYSTEM;
}

/** Places inside system folders that belong to the user: temp, the home, and mounted disks. */
export function userPlaces(machine: Machine): string[] {
  const mounts = ["/run/media", "/var/mnt", "/var/tmp", "/dev/shm"];
  return [machine.temp, machine.userHome, ...(machine.platform === "linux" ? mounts : [])];
}

/** Folder and file names that hold credentials or commands that other programs run, wherever they are. */
export const CREDENTIAL_NAMES =
  /^\.(ssh|gnupg|aws|azure|kube|docker|git|git-credentials|netrc|npmrc|pypirc|password-store|env(\..*)?|mcp\.json|claude(\.json)?|codex|cursor|gemini|vscode|github)$/i;

/** Where programs keep their sign-ins and start-up items, below the user's home. */
const PRIVATE_FOLDERS = [
  ".config",
  ".local/share/keyrings",
  ".mozilla",
  ".copilot",
  "Library/Keychains",
  "Library/Cookies",
  "Library/Application Support",
  "Library/LaunchAgents",
  "AppData/Roaming",
  "AppData/Local/Microsoft",
  "AppData/Local/Google",
  "AppData/Local/Packages",
];

export function credentialFolders(machine: Machine): string[] {
  return PRIVATE_FOLDERS.map((folder) => pathsOf(machine).join(machine.userHome, folder));
}

/** Where outputs may go on any machine. Windows often moves these folders into OneDrive. */
export function outputFolders(machine: Machine): string[] {
  const { env, userHome, temp, platform } = machine;
  const homes = [userHome, env.OneDrive, env.OneDriveCommercial].filter((home) => home !== undefined);
  const folders = homes.flatMap((home) =>
    ["Documents", "Desktop", "Downloads"].map((name) => pathsOf(machine).join(home, name)),
  );
  return [...folders, temp, ...(platform === "win32" ? [] : ["/tmp"])];
}
