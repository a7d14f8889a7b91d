import { Refusal } from "../../../src/core/refusal.ts";
import { program } from "./outside.ts";
import { settings } from "./policy.ts";

const MAX_KEPT = 256;

interface Permit {
  /** The method, and the hash of its arguments and arrays. */
  readonly subject: string;
  readonly approved: boolean;
  readonly expires: number;
  used?: true;
}

const permits = new Map<string, Permit>();

/** A token for exactly one call. */
export function issue(subject: string, approved: boolean): string {
  const token = program.NewToken();
  permits.set(token, { subject, approved, expires: Date.now() + settings().tokenSeconds * 1000 });
  if (permits.size > MAX_KEPT) permits.delete(permits.keys().next().value as string);
  return token;
}

/** Uses a token up, and says whether a person approved it. */
export function redeem(token: string, subject: string): boolean {
  const permit = permits.get(token);
  if (!permit) throw new Refusal("not_found", "The program does not know this permit. Plan again.");
  if (permit.used) throw new Refusal("token_used", "This permit has been used. Plan again.");
  permit.used = true;
  if (Date.now() > permit.expires) throw new Refusal("token_expired", "This permit has expired. Plan again.");
  if (permit.subject !== subject) throw new Refusal("stale_plan", "This permit is for other arguments. Plan again.");
  return permit.approved;
}
