// Takes pictures that are chosen, pasted or dropped anywhere on the page, and goes to where they are checked.

import { toast } from "./notices.js";
import { MOST_PICTURES, PAGE, add } from "./picture-shelf.js";

const isPicture = (file) => file.type.startsWith("image/");

async function take(files) {
  if (files.length > MOST_PICTURES) return toast(`That is ${files.length} pictures. Add up to ${MOST_PICTURES} at a time.`);
  try {
    await add(files);
    location.assign(PAGE);
  } catch {
    toast("This browser has no room for the pictures. Add fewer, or free some space.");
  }
}

/** Other files are left to the page, unless it is for nothing but pictures. */
function offer(event, files) {
  const isOnlyUse = location.pathname === PAGE;
  if (!files.length || !(isOnlyUse || files.every(isPicture))) return;
  event.preventDefault();
  take(files);
}

document.addEventListener("change", (event) => offer(event, [...(event.target.files ?? [])]));
document.addEventListener("drop", (event) => {
  const files = [...event.dataTransfer.files];
  offer(event, files);
  if (!files.length || event.defaultPrevented || event.target.matches('[type="file"]')) return;
  event.preventDefault();
  toast("Drop only pictures here. Files of hands go in the box on the Import page.");
});
document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("paste", (event) => {
  // A spreadsheet copies a picture of its text too.
  const isText = event.target.closest("textarea, input") && event.clipboardData.types.includes("text/plain");
  if (!isText) offer(event, [...event.clipboardData.files]);
});
