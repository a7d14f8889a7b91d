import { createRequire } from "node:module";
import { win32 } from "node:path";
import { type Found, readJsonFile } from "./json-file.ts";

export const NOT_PROTECTED = "can be changed by someone who is not an administrator";

const POLICIES = String.raw`HKLM\Software\Policies`;
const KEY = String.raw`${POLICIES}\Plumbline`;
/** Asking Windows means starting a program, so its answer is kept this long. */
const KEPT_MS = 10_000;

/** Administrators, the system and TrustedInstaller. */
const ADMINISTRATOR = /^(BA|SY|DA|S-1-5-32-544|S-1-5-18|S-1-5-21-[\d-]+-512|S-1-5-80-956008885-[\d-]+)$/;
const WRITE_NAMES = new Set(["GA", "GW", "FA", "FW", "SD", "WD", "WO", "DC", "LC"]);
/** Write data, append, delete, change permissions, take ownership, generic all and generic write. */
const WRITE_BITS = 0x2 | 0x4 | 0x10000 | 0x40000 | 0x80000 | 0x10000000 | 0x40000000;

/** Whether a security descriptor, in SDDL, lets only administrators change its file. */
export function onlyAdministratorsWrite(sddl: string): boolean {
  const [, owner = "", access] =
    /^O:(S-[\d-]+|[A-Z]{2}).*?D:(?!NO_ACCESS_CONTROL)[A-Z]*((?:\([^)]*\))*)/.exec(sddl.trim()) ?? [];
  if (access === undefined || !ADMINISTRATOR.test(owner)) return false;
  return [...access.matchAll(/\(([^)]*)\)/g)].every(([, entry = ""]) => {
    const [kind = "", , rights = "", , , trustee = ""] = entry.split(";");
    const writes = rights.startsWith("0x")
      ? Number(rights) & WRITE_BITS
      : rights.match(/../g)?.some((right) => WRITE_NAMES.has(right));
    return !kind.endsWith("A") || !writes || ADMINISTRATOR.test(trustee);
  });
}

/** Runs a program from System32 and returns its output. Throws if it fails. */
export type SystemProgram = (program: string, args: readonly string[], env?: Record<string, string>) => string;

/** Loaded on first use, so that other systems do not pay for it at start-up. */
const childProcess = (): typeof import("node:child_process") => createRequire(import.meta.url)("node:child_process");

const runSystemProgram: SystemProgram = (program, args, env) =>
  childProcess().execFileSync(win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", program), args, {
    encoding: "utf8",
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "ignore"],
    timeout: 15_000,
    windowsHide: true,
  });

function powershell(run: SystemProgram, script: string, target: string): string {
  const command = `$ErrorActionPreference='Stop'; [Console]::OutputEncoding=[Text.Encoding]::UTF8; ${script}`;
  const program = String.raw`WindowsPowerShell\v1.0\powershell.exe`;
  return run(program, ["-NoProfile", "-NonInteractive", "-Command", command], { PLUMBLINE_TARGET: target }).trim();
}

const READ_KEY =
  "$v=@{}; if (Test-Path $env:PLUMBLINE_TARGET) { $k=Get-Item $env:PLUMBLINE_TARGET; " +
  "foreach ($n in $k.GetValueNames()) { if ($n) { $v[$n]=$k.GetValue($n) } } }; ConvertTo-Json $v";

function registry(run: SystemProgram): Found {
  try {
    // The quick way to see that there is no key. Listing the parent tells "absent" from "refused".
    if (!/\\Plumbline\s*$/im.test(run("reg.exe", ["query", POLICIES, "/reg:64"]))) return { origin: KEY };
  } catch {
    // Many offices block reg.exe.
  }
  try {
    return { origin: KEY, raw: JSON.parse(powershell(run, READ_KEY, KEY.replace("HKLM", "HKLM:"))) };
  } catch {
    return { origin: KEY, fault: "cannot be read" };
  }
}

function file(run: SystemProgram, path: string): Found {
  const found = readJsonFile(path);
  if (found.raw === undefined) return found;
  try {
    const sddl = powershell(run, "(Get-Acl -LiteralPath $env:PLUMBLINE_TARGET).Sddl", path);
    return onlyAdministratorsWrite(sddl) ? found : { origin: path, fault: NOT_PROTECTED };
  } catch {
    return { origin: path, fault: "has permissions that cannot be read" };
  }
}

export function windowsPolicy(
  run = runSystemProgram,
  path = win32.join(process.env.ProgramData ?? "C:\\ProgramData", "Plumbline", "policy.json"),
): () => readonly Found[] {
  let kept: { found: Found[]; until: number } | undefined;
  return () => {
    if (!kept || kept.until < Date.now())
      kept = { found: [registry(run), file(run, path)], until: Date.now() + KEPT_MS };
    return kept.found;
  };
}
