import { takeProof } from './proof-storage.js';

const field = document.querySelector<HTMLInputElement>('#launch [name="proof"]');

if (field?.form) {
  field.value = await takeProof(field.form);
  field.form.submit();
}
