import { type ReactNode, useRef } from "react";
import { Button, type ButtonProps } from "./button.tsx";

interface FileButtonProps extends ButtonProps {
  accept?: string;
  onFile: (file: File) => void;
}

export function FileButton({ accept, onFile, ...button }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) onFile(file);
          // Or else choosing the same file again would go unnoticed.
          target.value = "";
        }}
      />
    </>
  );
}
