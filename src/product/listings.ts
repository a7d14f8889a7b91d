// The build puts the value in this file's place, so that a server knows every operation without loading any.
import { type Listing, listingOf } from "../core/registry/registry.ts";
import { LOADED_GROUPS } from "./operations.ts";

/** By group. */
export const LISTINGS: readonly (readonly Listing[])[] = LOADED_GROUPS.map((group) => group.map(listingOf));
