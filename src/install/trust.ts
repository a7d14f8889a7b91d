// Civil 3D asks at every start about code outside Program Files, unless its folder is among the trusted paths.
import { Refusal } from "../core/refusal.ts";
import type { Environment } from "./clients.ts";
import { type TrustList, trustLists } from "./windows.ts";

/** 2024 to 2027, as the bundle's own manifest has them. */
const SERIES = ["R24.3", "R25.0", "R25.1", "R26.0"];

/** The dots take in the folders below. */
const entryFor = (bundle: string): string => `${bundle}\\...`;
const entriesOf = ({ value }: TrustList): string[] => value.split(";").filter(Boolean);
const isFor =
  (bundle: string) =>
  (entry: string): boolean =>
    entry.toLowerCase() === entryFor(bundle).toLowerCase();

/** The profiles that do not trust this bundle. */
export const distrusting = async (env: Environment, bundle: string): Promise<TrustList[]> =>
  (await trustLists(env, SERIES)).filter((list) => !entriesOf(list).some(isFor(bundle)));

/** Each list that must change, before and after. No other entry is touched, and neither is SECURELOAD. */
export async function trustChanges(
  env: Environment,
  bundle: string,
  trusted: boolean,
): Promise<(readonly [TrustList, TrustList])[]> {
  const lists = await trustLists(env, SERIES);
  if (trusted && lists.length === 0)
    throw new Refusal(
      "not_found",
      "Civil 3D has no profile for this user yet. Start and close it once, then try again.",
    );
  const due = lists.filter((list) => entriesOf(list).some(isFor(bundle)) !== trusted);
  // reg.exe prints in the console's code page, so other letters cannot be read, and must not be written back.
  const unreadable = due.find(({ key, value }) => /[^ -~]|\?/.test(key + value));
  if (trusted && (unreadable || /[^ -~]/.test(bundle)))
    throw new Refusal(
      "unsupported",
      `A path or a profile's name has letters that cannot be kept safely. In Civil 3D, add ${entryFor(bundle)} under Options > Files > Trusted Locations; or install with --machine.`,
    );
  return due
    .filter((list) => !/[^ -~]|\?/.test(list.key + list.value))
    .map((list) => {
      const others = entriesOf(list).filter((entry) => !isFor(bundle)(entry));
      return [list, { ...list, value: [...others, ...(trusted ? [entryFor(bundle)] : [])].join(";") }];
    });
}
