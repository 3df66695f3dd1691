// Importing this defines every model, also one that nothing else has imported yet.
import { readdirSync } from 'node:fs';

for (const file of readdirSync(new URL('../../src/store/', import.meta.url), { recursive: true })) {
  if (file.endsWith('.ts')) await import(`#itemwise/store/${file.slice(0, -3)}`);
}
