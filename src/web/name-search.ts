const folded = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** Whatever their case and accents. */
export const nameHolds = (name: string, typed: string): boolean =>
  typed === '' || folded(name).includes(folded(typed));
