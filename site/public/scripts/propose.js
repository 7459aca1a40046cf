const KEPT = "proposal";
const form = document.querySelector("form.proposal");
const unsent = document.getElementById("unsent");

if (form) {
  // A reader who comes from an article or a profile need not copy its address.
  const about = new URLSearchParams(location.search).get("about");
  if (about?.startsWith("/")) form.elements.url.value ||= about;
  // The page that answers is static, so the text waits in this tab in case it is not taken.
  form.addEventListener("submit", () => sessionStorage.setItem(KEPT, form.elements.text.value));
  form.elements.text.value ||= sessionStorage.getItem(KEPT) ?? "";
} else if (unsent) {
  unsent.control.value = sessionStorage.getItem(KEPT) ?? "";
  unsent.hidden = !unsent.control.value;
} else {
  sessionStorage.removeItem(KEPT);
}
