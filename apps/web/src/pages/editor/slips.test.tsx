// @vitest-environment happy-dom

import { laidOut } from "@casement/test-kit";
import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, it, vi } from "vitest";
import { click, field, openEditor, selectNode, settings } from "../../testing/editor.tsx";
import { saveTopology } from "../../testing/runner.ts";
import { at, source, table } from "../../testing/topologies.ts";
import { Button } from "../../widgets/index.ts";

const name = () => screen.getByLabelText("Name of the topology");
const cardIds = () => [...document.querySelectorAll(".react-flow__node")].map(({ dataset }) => dataset.id);

it("deletes no node on a Backspace after Enter in a name, an id or a proposal", async () => {
  const records = [{ time: "2025-01-01T00:00:00Z" }];
  await openEditor(laidOut(["in", "source", { connector: "file", path: "in.jsonl" }], table), {
    in: records,
  });
  selectNode("in");
  await userEvent.type(name(), "s{Enter}{Backspace}");
  expect(name().value).toBe("Test");

  (await screen.findByLabelText("Use time as the time")).focus();
  await userEvent.keyboard("{Enter}{Backspace}");
  expect(document.activeElement.dataset.option).toBe("time");

  if (!screen.queryByLabelText("Id")) await click("More options");
  await userEvent.type(field("Id"), "put{Enter}{Backspace}");
  expect(document.activeElement).toBe(settings());
  expect(cardIds()).toEqual(["input", "out"]);
});

it("gives the focus back to a menu's button when the dialog that it opened closes", async () => {
  await openEditor(laidOut(source(), table), { in: at("a", 1) });
  await click("More actions");
  (await screen.findByRole("menuitem", { name: /^Keyboard/ })).focus();
  await userEvent.keyboard("{Enter}");
  await screen.findByRole("dialog");
  await userEvent.keyboard("{Escape}");
  await waitFor(() => expect(document.activeElement).toBe(screen.getByLabelText("More actions")));
});

it("keeps a topology's name when another has the one that is typed", async () => {
  saveTopology({ name: "Orders" });
  const saved = await openEditor({ ...laidOut(source(), table), name: "Ord" });
  await userEvent.type(name(), "ers");
  await waitFor(() => expect(name().getAttribute("aria-invalid")).toBe("true"));
  await userEvent.keyboard("{Enter}");
  expect(name().value).toBe("Ord");
  await userEvent.type(name(), "ers 2 {Enter}");
  await expect.poll(() => saved.topology.name).toBe("Orders 2");

  // The page's list doesn't have this one yet.
  saveTopology({ name: "Billing" });
  fireEvent.change(name(), { target: { value: "Billing" } });
  fireEvent.keyDown(name(), { key: "Enter" });
  expect(name().value).toBe("Billing");
  await waitFor(() => expect(name().value).toBe("Orders 2"));
});

it("acts once on a double click, on a held Enter and while it works, unless a button repeats", async () => {
  const [once, zoom, slow] = [vi.fn(), vi.fn(), vi.fn(() => new Promise(() => {}))];
  render(
    <>
      <Button onClick={once}>Once</Button>
      <Button onClick={zoom} repeats>
        Zoom
      </Button>
      <Button onClick={slow}>Slow</Button>
    </>,
  );
  await userEvent.dblClick(screen.getByText("Once"));
  await userEvent.dblClick(screen.getByText("Zoom"));
  fireEvent.click(screen.getByText("Slow"));
  fireEvent.click(screen.getByText("Slow"));
  expect([once, zoom, slow].map(({ mock }) => mock.calls.length)).toEqual([1, 2, 1]);

  screen.getByText("Once").focus();
  await userEvent.keyboard("{Enter>3/}");
  expect(once).toHaveBeenCalledTimes(2);
});
