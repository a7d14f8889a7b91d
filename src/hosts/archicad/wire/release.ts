/** What a running Archicad is, as far as it decides which requests may be sent. */
export interface Release {
  readonly archicad: number;
  /** Undefined without the add-on. */
  readonly tapir: string | undefined;
  readonly projectName?: string | undefined;
}

export const hasTapir = ({ tapir }: Release, atLeast = "0"): boolean =>
  tapir !== undefined && tapir.localeCompare(atLeast, "en", { numeric: true }) >= 0;
