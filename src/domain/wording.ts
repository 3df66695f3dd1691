/** "1 question", "3 questions". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** The letter that labels an option, from its 0-based position. */
export function optionLetter(position: number): string {
  return String.fromCharCode('A'.charCodeAt(0) + position);
}

/** "2024-01-31 14:30 UTC". */
export function utcTime(date: Date): string {
  return `${date.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
