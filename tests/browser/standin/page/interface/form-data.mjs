function valueOf(field, group) {
  if (field.type === "radio") return group.find((each) => each.checked)?.value ?? null;
  if (field.type === "checkbox") {
    if (group.length > 1) return group.map((each) => (each.checked ? each.value : null));
    if (!field.hasAttribute("value")) return field.checked;
    return field.checked ? field.value : null;
  }
  if (group.length > 1) return group.map((each) => valueOf(each, [each]));
  if (field.type === "select-multiple") return [...field.selectedOptions].map((option) => option.value);
  if (["number", "range"].includes(field.type) || field.dataset.dtype === "Number") {
    return field.value === "" ? null : Number(field.value);
  }
  return field.dataset.dtype === "Boolean" ? field.value === "true" : field.value;
}

/** `object` is flat: a dotted name stays one key. Disabled fields are left out. */
export class FormDataExtended extends FormData {
  object = {};

  constructor(form) {
    super();
    const fields = [...form.querySelectorAll(":is(input, select, textarea)[name]:not(:disabled)")];
    for (const [name, group] of Map.groupBy(fields, (field) => field.name)) {
      this.object[name] = valueOf(group[0], group);
      this.set(name, this.object[name]);
    }
  }
}
