// A control for each parameter that is a plain number or truth value. Changing it rewrites the source.

import type { Engine } from "../engine/engine";
import type { Parameter } from "../engine/protocol";
import { element, make } from "../page/dom";
import { complain } from "../page/notice";
import type { Store } from "../work/store";

export class ParameterBar {
  readonly #root = element("parameters", HTMLElement);
  #inputs = new Map<string, HTMLInputElement>();
  /** Each change rewrites the source that the one before it left. */
  #changes = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly engine: Engine,
  ) {}

  /** While the source cannot be read, the controls stay as they were. */
  async refresh(): Promise<void> {
    const parameters = await this.engine.ask("parameters", {}).catch(() => undefined);
    if (!parameters) return;
    const plain = parameters.filter(({ value }) => value !== null);
    const layout = plain.map((parameter) => `${parameter.name} ${typeOf(parameter)}`).join();
    if (layout !== [...this.#inputs].map(([name, input]) => `${name} ${input.type}`).join()) this.#build(plain);
    for (const { name, value } of plain) {
      const input = this.#inputs.get(name);
      if (input && input !== document.activeElement) [input.value, input.checked] = [value ?? "", value === "true"];
    }
  }

  #build(parameters: Parameter[]): void {
    this.#inputs = new Map(parameters.map((parameter) => [parameter.name, this.#input(parameter)]));
    this.#root.replaceChildren(...[...this.#inputs].map(([name, input]) => make("label", {}, name, input)));
  }

  #input(parameter: Parameter): HTMLInputElement {
    const input = make("input", { type: typeOf(parameter) });
    input.addEventListener("input", () => {
      const value = input.type === "checkbox" ? String(input.checked) : input.value;
      if (!/^(-?\d+|true|false)$/.test(value)) return;
      this.#changes = this.#changes.then(() => this.#set(parameter.name, value)).catch(complain);
    });
    return input;
  }

  async #set(name: string, value: string): Promise<void> {
    this.store.update({ source: await this.engine.ask("setParameter", { name, value }) }, "typing");
  }
}

function typeOf({ value }: Parameter): string {
  return value === "true" || value === "false" ? "checkbox" : "number";
}
