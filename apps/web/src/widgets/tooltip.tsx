import { Tooltip as Primitive } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

interface TooltipProps {
  content: ReactNode;
  side?: "top" | "right" | "bottom" | "left";
  children: ReactElement;
}

export function Tooltip({ content, side = "bottom", children }: TooltipProps): ReactNode {
  return (
    <Primitive.Root disableHoverableContent>
      {/* A tooltip that opened on the focus a dialog hands out would swallow the next Escape. */}
      <Primitive.Trigger asChild onFocus={(event) => event.preventDefault()}>
        {children}
      </Primitive.Trigger>
      <Primitive.Portal>
        <Primitive.Content className="tooltip" side={side} sideOffset={6} collisionPadding={8}>
          {content}
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
