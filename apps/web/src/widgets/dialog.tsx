import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./button.tsx";
import { errorMessage } from "./error-message.ts";
import { Notice } from "./notice.tsx";

interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  footer?: ReactNode;
  onClose: () => void;
  children?: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, description, wide, footer, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        {/* The library's overlay adds a style element, which the content security policy forbids. */}
        <div className="scrim" />
        <Primitive.Content
          className="dialog"
          data-wide={wide}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <div className="dialog-header">
            <Primitive.Title>{title}</Primitive.Title>
            <Primitive.Description className="muted">{description}</Primitive.Description>
          </div>
          <div className="dialog-body">{children}</div>
          {footer && <div className="dialog-footer">{footer}</div>}
          <Button
            variant="ghost"
            icon={X}
            aria-label="Close"
            className="icon-button dialog-close"
            onClick={onClose}
          />
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}

interface ConfirmDialogProps extends Omit<DialogProps, "footer"> {
  confirmLabel: string;
  danger?: boolean;
  /** The dialog closes when this resolves, and shows the error when it rejects. */
  onConfirm: () => unknown;
}

export function ConfirmDialog({
  confirmLabel,
  danger,
  onConfirm,
  children,
  ...dialog
}: ConfirmDialogProps): ReactNode {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();

  async function confirm(): Promise<void> {
    setBusy(true);
    try {
      await onConfirm();
      dialog.onClose();
    } catch (error) {
      setFailure(errorMessage(error));
      setBusy(false);
    }
  }

  const footer = (
    <>
      <Button onClick={dialog.onClose}>Cancel</Button>
      <Button variant={danger ? "danger" : "primary"} busy={busy} onClick={confirm}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...dialog} footer={footer}>
      {(children || failure) && (
        <form
          className="stack"
          onSubmit={(event) => {
            event.preventDefault();
            if (!busy) void confirm();
          }}
        >
          {children}
          {failure && <Notice tone="error">{failure}</Notice>}
        </form>
      )}
    </Dialog>
  );
}
