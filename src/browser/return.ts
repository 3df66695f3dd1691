document.querySelector<HTMLFormElement>('form[data-auto-submit]')?.submit();
