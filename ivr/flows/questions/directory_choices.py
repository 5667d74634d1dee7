"""Questions that pick a reason, a location or a provider from the directory."""

from collections.abc import Sequence
from dataclasses import dataclass

from ivr.dialogue import Attempt, Browse, Choice, Heard, Listening, Option, Partly, Phrase
from ivr.services.rsi.models import Entry
from speech.interpretation import Act, Field, Role

ANY = Entry(id="any", name="")
NOT_LISTED = Entry(id="not listed", name="")
ANY_WILL_DO = {Field.PROVIDER: (Act.ANY_PROVIDER,), Field.PLACE: (Act.ANY_PLACE,), Field.REASON: ()}
CHANGES = {
    Field.PROVIDER: Act.CHANGE_PROVIDER,
    Field.PLACE: Act.CHANGE_PLACE,
    Field.REASON: Act.CHANGE_REASON,
}


@dataclass(frozen=True, kw_only=True)
class DirectoryChoice(Choice[Entry]):
    """A reason, location or provider, which the caller may name or change at any point."""

    field: Field

    def indifferent(self, page: Sequence[Option[Entry]]) -> Entry | None:
        return self.load(ANY.id)

    def none_fits(self) -> Entry:
        return NOT_LISTED

    def read(self, heard: Heard, attempt: Attempt) -> Entry | Partly | None:
        if answer := self._all_but_refused(heard) or super().read(heard, attempt):
            return answer
        page, _ = self._page(attempt)
        if heard.meant.does(*ANY_WILL_DO[self.field]):
            return self.indifferent(page)
        wants_others = heard.meant.does(CHANGES[self.field], Act.ASK_PROVIDERS)
        return self.browse(Browse.MORE, page, attempt) if wants_others else None

    def overhear(self, heard: Heard, current: Entry | None) -> Entry | Partly | None:
        found = self.match(heard, [*self.options, *self.unlisted])
        found = [option for option in found if option in self.options] or found
        if found and not any(option.value == current for option in found):
            return self.narrow(found)
        if found:
            return None
        if self.load(ANY.id) and heard.meant.does(*ANY_WILL_DO[self.field]):
            return ANY
        return self._all_but_refused(heard) or (Partly() if heard.meant.does(CHANGES[self.field]) else None)

    def names_other_than(self, heard: Heard, entry: Entry) -> bool:
        found = self.match(heard, [*self.options, *self.unlisted])
        if not found and self.field is Field.PROVIDER:
            return bool(heard.meant.pieces(Field.PROVIDER))
        return bool(found) and all(option.id != entry.id for option in found)

    def _all_but_refused(self, heard: Heard) -> Entry | Partly | None:
        named = [option for option in self.options if option.value != ANY]
        refused = heard.named([option.value.name for option in named], self.field, Role.REFUSED)
        if not refused or self.match(heard, named):
            return None
        return self.narrow([option for at, option in enumerate(named) if at not in refused]) or Partly()


def directory_choice(
    key: str, field: Field, offered: Sequence[Entry], known: Sequence[Entry] = (), any_label: str = ""
) -> DirectoryChoice:
    more = "list.someone_else" if field is Field.PROVIDER else "list.something_else"

    def option(entry: Entry) -> Option[Entry]:
        return Option(entry.id, Phrase(f"name.{key}", {key: entry.name}), entry, (entry.name, *entry.aliases))

    listed = {entry.id for entry in offered}
    options, unlisted = list(map(option, offered)), [option(each) for each in known if each.id not in listed]
    unlisted.append(Option(NOT_LISTED.id, Phrase.of(more), NOT_LISTED))
    if any_label:
        anything = Option(ANY.id, Phrase.of(f"list.{any_label}"), ANY)
        if len(options) < 2:
            unlisted.append(anything)
        else:
            # In a long list it comes first, so that it is heard without asking for more.
            options.insert(len(options) if len(options) == 2 else 0, anything)
    hints = tuple(name for entry in known or offered for name in (entry.name, *entry.aliases))
    return DirectoryChoice(
        key=key,
        field=field,
        options=options,
        unlisted=unlisted,
        more=more,
        listening=Listening(pause=2 if field is Field.REASON else 1, hints=hints),
    )
