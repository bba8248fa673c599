import { placeableOf, view } from "../interface/canvas.mjs";
import { deepClone, mergeObject } from "../objects.mjs";
import { Actor } from "./actor.mjs";
import { collections, Document } from "./document.mjs";

/** Items and effects are overridden whole, by id; everything else is merged. */
function applyDelta(base, delta) {
  const source = mergeObject(deepClone(base), delta);
  for (const field of ["items", "effects"]) {
    const byId = new Map([...base[field], ...delta[field]].map((each) => [each._id, each]));
    source[field] = [...byId.values()].filter((each) => !each._tombstone);
  }
  return source;
}

export class TokenDocument extends Document {
  static documentName = "Token";

  #synthetic = null;

  get baseActor() {
    return collections.Actor.get(this.actorId) ?? null;
  }
  get actor() {
    return this.actorLink ? this.baseActor : this.#synthetic;
  }
  get isLinked() {
    return this.actorLink;
  }
  get object() {
    return placeableOf(this);
  }
  get combatant() {
    return game.combat?.combatants.find((each) => each.tokenId === this.id) ?? null;
  }
  get inCombat() {
    return this.combatant !== null;
  }

  get isSecret() {
    return this.disposition === CONST.TOKEN_DISPOSITIONS.SECRET && !this.testUserPermission(game.user, "OBSERVER");
  }

  getUserLevel(user) {
    return this.actor?.getUserLevel(user) ?? 0;
  }

  hasStatusEffect(statusId) {
    return this.actor?.statuses.has(statusId) ?? false;
  }

  /** A synthetic actor has its base actor's id. Only its UUID tells it apart. */
  _prepare() {
    if (this.actorLink || !this.baseActor) {
      this.#synthetic = null;
      return;
    }
    const source = applyDelta(this.baseActor._source, this._source.delta);
    (this.#synthetic ??= new Actor(source, this))._load(source);
  }
}

export class Scene extends Document {
  static documentName = "Scene";

  get isView() {
    return canvas.scene === this;
  }

  async view() {
    view(this);
    return this;
  }
}
