import type { Tile } from "@casement/topology";
import { createContext, useContext, useEffect, useState } from "react";
import { useSize } from "../parts/use-size.ts";

/** Nobody scrolls a wall, so there a tile shows only what fits, and says what it leaves out. */
export const WallContext = createContext(false);

/** Just under 1, as sizes are rounded. */
const WHOLE = 0.98;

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

/** How many of the tiles that are drawn don't lie wholly on the screen. */
export function useTilesBeyond(tiles: Tile[] | undefined): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    if (!tiles) return;
    const beyond = new Set<Element>();
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, intersectionRatio } of entries)
          if (intersectionRatio < WHOLE) beyond.add(target);
          else beyond.delete(target);
        setCount(beyond.size);
      },
      { threshold: WHOLE },
    );
    for (const tile of document.querySelectorAll(".tile")) observer.observe(tile);
    return () => observer.disconnect();
  }, [tiles]);
  return count;
}

export function boardTextPx(): number {
  return (
    Number.parseFloat(getComputedStyle(document.querySelector(".tiles") ?? document.body).fontSize) || 13
  );
}
