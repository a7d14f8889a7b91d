import { effectOf } from "../../geometry/drawn/move.ts";
import { type Frame, place, scale, turn, type Vector } from "../../geometry/transform.ts";
import type { Tag, Tags } from "./tags.ts";

/** What each group code is, in one kind of entity. */
export interface Roles {
  readonly points?: readonly number[];
  /** Scaled too. */
  readonly vectors?: readonly number[];
  /** Of length 1. */
  readonly directions?: readonly number[];
  readonly lengths?: readonly number[];
  readonly angles?: readonly number[];
  /** Negated in a mirror. */
  readonly bulges?: readonly number[];
  /** Its points have no z. */
  readonly flat?: true;
}

export function moved(tags: Tags, roles: Roles, map: Frame): Tag[] {
  const { factor, mirrored, angle } = effectOf(map);
  const result: Tag[] = [];
  /** A tag that stays the same keeps its bytes. */
  const put = (old: Tag | undefined, code: number, value: number): void => {
    result.push(old?.[1] === value ? old : [code, value]);
  };
  for (let at = 0; at < tags.length; at++) {
    const tag = tags[at] as Tag;
    const { 0: code, 1: value } = tag as readonly [number, number];
    const isPoint = roles.points?.includes(code);
    if (isPoint || roles.vectors?.includes(code) || roles.directions?.includes(code)) {
      const y = tags[at + 1]?.[0] === code + 10 ? tags[++at] : undefined;
      const z = tags[at + 1]?.[0] === code + 20 ? tags[++at] : undefined;
      const old = [value, y?.[1] ?? 0, z?.[1] ?? 0] as unknown as Vector;
      const point = isPoint ? place(map, old) : scale(turn(map, old), roles.vectors?.includes(code) ? 1 : 1 / factor);
      put(tag, code, point[0]);
      put(y, code + 10, point[1]);
      if (!roles.flat) put(z, code + 20, point[2]);
    } else if (roles.lengths?.includes(code)) put(tag, code, value * factor);
    else if (roles.angles?.includes(code)) put(tag, code, angle(value));
    else if (mirrored && roles.bulges?.includes(code)) put(tag, code, 0 - value);
    else result.push(tag);
  }
  return result;
}
