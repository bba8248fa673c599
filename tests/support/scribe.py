"""A headless scribe, over sheets kept in a dict. Its writes land only when a test says so."""

from tests.support.client import until


class Sheets:
    """Foundry, as far as hit points go: each sheet's values, and writes that are still on their way."""

    def __init__(self):
        self.values, self.fields, self.in_flight = {}, {}, []
        self.scribe = None

    def add(self, combatant, hp, **fields):
        self.values[combatant] = {"hp": hp, "temp": 0, "mark": None}
        self.fields[combatant] = fields

    async def change(self, combatant, **values):
        self.values[combatant] = self.values[combatant] | values
        if self.scribe:
            return await self.scribe.report(combatant)
        return None

    async def land(self, place=0):
        write = self.in_flight.pop(place)
        return await self.change(write["combatant"], hp=write["hp"], temp=write["temp"], mark=write["mark"])

    async def settle(self):
        """Land every write, until the server wants no more."""
        while self.in_flight or await self.scribe.work():
            await self.land()


class Scribe:
    def __init__(self, client, sheets):
        self.client, self.sheets = client, sheets
        self.term, self.posts = None, []

    async def take_over(self):
        self.client.messages.clear()
        await self.client.query("volunteer")
        await until(lambda: self._terms())
        self.term, self.sheets.scribe = self._terms()[-1], self
        return [await self.put(combatant) for combatant in self.sheets.values]

    async def put(self, combatant):
        sheet = {"sheet": self.sheets.values[combatant], "term": self.term}
        return await self.client.do("put_combatant", combatant=combatant, **self.sheets.fields[combatant], **sheet)

    async def report(self, combatant):
        sheet = self.sheets.values[combatant]
        return await self.client.do("report_sheet", combatant=combatant, sheet=sheet, term=self.term)

    async def work(self):
        """Post what is due, and start the writes that are due. Returns those."""
        while (due := await self.client.query("posts"))["posts"]:
            self.posts += due["posts"]
            assert (await self.client.query("posted", term=self.term, through=due["through"]))["ok"]
        writes = (await self.client.query("writes", term=self.term))["writes"]
        self.sheets.in_flight += writes
        return writes

    def _terms(self):
        return [data["term"] for name, data in self.client.messages if name == "scribe" and data["term"]]
