// Plausible's snippet makes this call inline, which the content security policy forbids. Its older script needs none.
window.plausible?.init?.();
