import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Tooltip } from "./tooltip.tsx";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "ghost" | "danger";
  size?: "normal" | "small";
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, while keeping the keyboard focus. */
  busy?: boolean;
}

export function Button({
  variant = "default",
  size,
  icon: Icon,
  busy,
  className = "",
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${className}`}
      data-variant={variant}
      data-size={size}
      aria-busy={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, "children"> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ label, className = "", ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label}>
      <Button variant="ghost" aria-label={label} className={`icon-button ${className}`} {...rest} />
    </Tooltip>
  );
}

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" aria-hidden />;
}
