// The inputs of each kind's `answer`, `show` and `print` partials. Keys appear only once released.

interface ShownPart {
  id: string;
  text: string;
}

type Choice = ShownPart & { chosen: boolean };

export interface PresentedOptions {
  lettered: boolean;
  options: (Choice & { isKey?: boolean; rationale?: string })[];
}

interface PresentedBox {
  typed: string;
  unit?: string;
  rightAnswer?: string;
}

interface PresentedGaps {
  gaps: {
    id: string;
    number: number;
    typed: string;
    isNumber: boolean;
    remark: string;
    options: Choice[];
    rightAnswer?: string;
    right?: boolean;
    earns?: boolean;
  }[];
}

interface PresentedPairs {
  /** The options stand in a lettered list, since a drop-down cannot show them. */
  listed: boolean;
  options: ShownPart[];
  prompts: (ShownPart & {
    choices: Choice[];
    chosen: ShownPart | null;
    matches?: ShownPart[];
    right?: boolean;
  })[];
}

export type Presented = PresentedOptions | PresentedBox | PresentedGaps | PresentedPairs;
