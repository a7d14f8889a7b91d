import { Refusal } from "../core/refusal.ts";
import { LocalPrograms, type Programs } from "./programs.ts";
import { overFolder } from "./relay/folder.ts";
import { overHttp } from "./relay/http.ts";
import { relayed } from "./relay/relayed.ts";
import { overSsh } from "./relay/ssh.ts";

/** The programs on this computer, or behind the relay that `via` names. `token` is for HTTP. */
export function reach(home: string, via?: string, token?: string): Programs {
  if (via === undefined) return new LocalPrograms(home);
  if (/^folder:./.test(via)) return relayed(overFolder(via.slice("folder:".length), home));
  if (!/^(ssh|https?):/.test(via) || !URL.canParse(via)) {
    throw new Refusal("invalid_input", "A relay is ssh://user@host, http://host:port, https://host or folder:PATH.");
  }
  if (via.startsWith("ssh:")) return relayed(overSsh(new URL(via)));
  if (!token)
    throw new Refusal(
      "invalid_input",
      "Set PLUMBLINE_RELAY_TOKEN to what `plumbline token` prints on the workstation.",
    );
  return relayed(overHttp(new URL(via.replace(/\/?$/, "/")), token));
}
