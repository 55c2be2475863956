import { createContext, useContext } from "react";
import { useSize } from "../parts/use-size.ts";

/** Nobody scrolls a wall, so there a tile shows only what fits, and says what it leaves out. */
export const WallContext = createContext(false);

export interface Room {
  ref(element: HTMLElement | null): (() => void) | undefined;
  /** In units of the board's text, which grows with the screen. Infinite until it is measured. */
  widthEm: number;
  /** Infinite where the tile can grow. */
  heightEm: number;
}

export function useRoom(): Room {
  const isWall = useContext(WallContext);
  const [{ width, height }, ref] = useSize();
  const emPx = boardTextPx();
  return { ref, widthEm: width / emPx || Infinity, heightEm: (isWall && height / emPx) || Infinity };
}

export function boardTextPx(): number {
  return (
    Number.parseFloat(getComputedStyle(document.querySelector(".tiles") ?? document.body).fontSize) || 13
  );
}
