// The page that opened this window carries on by itself.
window.close();
