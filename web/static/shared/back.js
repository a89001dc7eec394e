// Back closes the dialog on top, and leaves the page only when there is none.
// A dialog adds one entry to the history. It is never taken out again, since going back from a script could cancel
// a link that is being followed. Instead, Back passes through it when it finds no dialog.

const isDialogEntry = () => history.state === "dialog";
let wasDialogEntry = isDialogEntry();

function addEntry() {
  if (isDialogEntry()) return;
  history.replaceState("page", "");
  history.pushState("dialog", "");
  wasDialogEntry = true;
}

export function openDialog(dialog) {
  addEntry();
  dialog.showModal();
}

addEventListener("popstate", () => {
  const wentBack = wasDialogEntry && history.state === "page";
  wasDialogEntry = isDialogEntry();
  if (!wentBack) return;
  const open = [...document.querySelectorAll("dialog[open]")];
  if (!open.length) return history.back();
  open.pop().close();
  if (open.length) addEntry();
});
