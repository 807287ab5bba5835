// The search tree, scrolled to where it grows.

import { paper } from "../board/picture";

/** The pixels that stay in sight beyond the newest node. */
const MARGIN = 50;

/** A node is drawn after its children, so the end of the picture leads from the root down to the newest. */
function newest(root: HTMLElement): DOMRect | undefined {
  let deepest: DOMRect | undefined;
  for (const label of [...root.querySelectorAll("text")].reverse()) {
    const box = label.getBoundingClientRect();
    if (deepest && box.top <= deepest.top) break;
    deepest = box;
  }
  return deepest;
}

export function showTree(root: HTMLElement, tree: string): void {
  root.replaceChildren(paper(tree, "The search tree"));
  const [node, frame] = [newest(root), root.getBoundingClientRect()];
  const overflow = (start: number, end: number): number => Math.min(0, start - MARGIN) + Math.max(0, end + MARGIN);
  if (!node) return;
  root.scrollBy(
    overflow(node.left - frame.left, node.right - frame.right),
    overflow(node.top - frame.top, node.bottom - frame.bottom),
  );
}
