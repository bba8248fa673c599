// What the server sends. docs/protocol.md is the reference.
declare namespace Fistful {
  type Translate = (key: string, data?: Record<string, string | number>) => string;
  type Value = string | number | boolean | null;
  type Visibility = "public" | "gm" | "self" | "blind";

  interface Die {
    face: number;
    sides: number;
    mark?: string;
    counts?: number;
    caption?: string;
  }
  interface Term {
    value: number;
    label: string;
  }
  interface DiceRow {
    kind: "dice";
    label: string;
    dice: Die[];
    total: number;
    terms?: Term[];
    unit?: string;
    note?: string;
  }
  interface Sum {
    kind: "sum";
    label: string;
    terms: Term[];
    total: number;
    note?: string;
  }
  interface Verdict {
    kind: "verdict";
    hit: boolean;
    reason?: string;
  }
  type Part = DiceRow | Sum | Verdict;

  interface Row {
    attacker: string | null;
    target: string | null;
    hits: number;
    amount: number;
    status: "applied" | "held" | "undone";
    attack?: string;
    healing?: boolean;
    effect?: string;
    points?: number;
    swings?: Part[][];
    down?: boolean;
    hp?: number;
    temp?: number;
    max_hp?: number;
    notes?: string[];
    chance?: number;
    advice?: string;
  }
  interface Card {
    id: string;
    event: number;
    kind: "attack" | "adjust" | "question" | "rule";
    title: string;
    visibility: Visibility;
    rows: Row[];
    notes?: string[];
    corrects?: boolean;
  }
  interface Event {
    seq: number;
    type: string;
    user?: string;
    card?: Card;
    dead?: boolean;
  }
  interface Post {
    id: string;
    event: number;
    user: string;
    blind: boolean;
    card: Card | null;
    revises: boolean;
  }
  interface Sheet {
    hp: number | null;
    temp?: number;
    mark?: string | null;
  }
  interface Write {
    combatant: string;
    expects: Sheet;
    hp: number;
    temp: number;
    mark: string;
    after: string;
    floats: number;
  }

  // An option of a variant, or a stat.
  interface Field {
    kind: "choice" | "number" | "switch" | "text";
    label: string;
    help: string;
    default?: Value;
    choices?: Record<string, string> | string[];
    minimum?: number;
    maximum?: number;
  }
  interface Modifier {
    label: string;
    attack?: number;
    defense?: number;
  }
  interface Variant {
    id: string;
    name: string;
    summary: string;
    source: string;
    options: Record<string, Field>;
    modifiers: Modifier[];
    effects: boolean;
  }
  interface Rule {
    variant: string;
    options: Record<string, Value>;
    name: string | null;
  }
  interface Profile {
    known: boolean;
    hp_path: string | null;
    temp_path: string | null;
    floats_numbers: boolean;
    stored: string[];
    live: string[];
    item_types: string[];
    item_stored: string[];
    item_live: string[];
    settings: string[];
  }
  interface Setup extends Rule {
    seq: number;
    title: string;
    version: string;
    gm: boolean;
    variants: Variant[];
    profile: Profile;
    settings: Record<string, Value>;
  }

  interface Weapon {
    label: string;
    attack: string;
    routine: boolean;
    part: boolean;
    effect: string | null;
  }
  interface Arms {
    weapons: Weapon[];
    two_weapons: boolean;
    shield: boolean;
  }
  interface Browser {
    id: string;
    user: string;
    gm: boolean;
    revoked: boolean;
    added: number;
    connected: boolean;
    yours: boolean;
  }
  interface Problem {
    combatant: string;
    name: string;
    code: string;
    message: string;
  }

  type Values = Record<string, Value>;
  type Valued = Record<string, { value: Value; origin: "read" | "estimated" | "set" }>;
  interface Overrides {
    values?: Values;
    attacks?: Record<string, Values>;
    added?: Record<string, Values>;
    left_out?: boolean;
  }
  interface Stats {
    name: string;
    values: Valued;
    attacks: { name: string; added: boolean; values: Valued }[];
    notes: string[];
    left_out: boolean;
    shared: boolean;
    overrides: Record<"token" | "actor", Overrides>;
    fields: Record<string, Field>;
    attack_fields: Record<string, Field>;
  }

  // One line of "Test connection" or of the self-check.
  interface Finding {
    status: "pass" | "fail" | "skip";
    text: string;
  }
}
