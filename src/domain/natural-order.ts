/** Puts "week 2" before "week 10". */
export const naturalOrder = new Intl.Collator('en', { numeric: true });
