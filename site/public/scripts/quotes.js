// A popover stays open when a link in it is followed, and would cover the source that it leads to.
document.addEventListener("click", ({ target }) => target.closest("[popover] a")?.closest("[popover]").hidePopover());
