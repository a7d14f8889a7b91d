import { effectOf } from "../../geometry/drawn/move.ts";
import { type Frame, place, scale, turn } from "../../geometry/transform.ts";
import { pointAt, pointTags, type Tag, type Tags } from "./tags.ts";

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
  for (let at = 0; at < tags.length; at++) {
    const tag = tags[at] as Tag;
    const [code, value] = tag as readonly [number, number];
    const has = (role: readonly number[] | undefined): boolean => role?.includes(code) ?? false;
    if (has(roles.points) || has(roles.vectors) || has(roles.directions)) {
      const given = tags.slice(at, at + 3).filter(([other], axis) => other === code + 10 * axis);
      const old = pointAt(given, code);
      const point = has(roles.points) ? place(map, old) : scale(turn(map, old), has(roles.vectors) ? 1 : 1 / factor);
      result.push(...pointTags(code, roles.flat ? point.slice(0, 2) : point));
      at += given.length - 1;
    } else if (has(roles.lengths)) result.push([code, value * factor]);
    else if (has(roles.angles)) result.push([code, angle(value)]);
    else result.push(mirrored && has(roles.bulges) ? [code, 0 - value] : tag);
  }
  return result.map((tag, at) => (tags[at]?.[0] === tag[0] && tags[at][1] === tag[1] ? tags[at] : tag));
}
