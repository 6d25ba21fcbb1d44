// Dragging by pointer events, which serve mouse, pen and finger alike.

const SLOP_PX = 8; // a finger moves this much in a tap

/** Calls `onOver(node, under)` while a node that matches `selector` is dragged, and `onDrop` when it is let go. */
export function enableDrag(root, selector, { onOver, onDrop }) {
  let dropped = false;
  // The click that ends a drag is not a tap.
  root.addEventListener("click", (event) => dropped && event.stopPropagation(), { capture: true });

  root.addEventListener("pointerdown", (down) => {
    const node = down.target.closest(selector);
    if (!node || !down.isPrimary || down.button !== 0) return;
    const listening = new AbortController();
    const on = (type, listener) =>
      document.addEventListener(type, (event) => event.pointerId === down.pointerId && listener(event), listening);
    const under = (event) => document.elementsFromPoint(event.clientX, event.clientY).find((other) => other !== node);
    let dragging = false;

    function finish() {
      listening.abort();
      node.classList.remove("dragging");
      node.style.removeProperty("transform");
      onOver(node, null);
    }

    on("pointermove", (event) => {
      const [dx, dy] = [event.pageX - down.pageX, event.pageY - down.pageY];
      dragging ||= Math.hypot(dx, dy) > SLOP_PX;
      if (!dragging) return;
      node.classList.add("dragging");
      node.style.transform = `translate(${dx}px, ${dy}px)`;
      onOver(node, under(event));
    });
    on("pointerup", (event) => {
      const target = under(event);
      const slipped = Math.hypot(event.pageX - down.pageX, event.pageY - down.pageY) < node.offsetWidth / 2;
      finish();
      if (!dragging || slipped) return;
      dropped = true;
      setTimeout(() => (dropped = false));
      onDrop(node, target);
    });
    on("pointercancel", finish);
  });
}
