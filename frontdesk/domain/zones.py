"""Time zones: elapsed time, conversion, and what the Unicode CLDR knows of each."""

from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from frontdesk import locales


def converted(moment: datetime, source: tzinfo, target: tzinfo) -> datetime:
    """From one wall clock to another, with no zone attached."""
    return moment.replace(tzinfo=source).astimezone(target).replace(tzinfo=None)


def later_by(moment: datetime, minutes: int, zone: tzinfo) -> datetime:
    """What the wall clock shows once that much time has really passed."""
    return converted(converted(moment, zone, UTC) + timedelta(minutes=minutes), UTC, zone)


def minutes_between(start: datetime, end: datetime, zone: tzinfo) -> int:
    return (converted(end, zone, UTC) - converted(start, zone, UTC)) // timedelta(minutes=1)


@cache
def writes_day_first(zone: str) -> bool:
    """Whether 5/1 is 5 January in that zone's country. UTC has none, and goes by the United States."""
    countries = get_global("zone_territories")
    country = countries.get(zone) or countries.get(get_global("zone_aliases").get(zone, zone), "001")
    try:
        pattern = (
            Locale.parse("en_US" if country == "001" else f"und_{country}").date_formats["short"].pattern
        )
    except UnknownLocaleError:
        return True  # Antarctica and a few islands: as most of the world.
    return bool(pattern.index("d") < pattern.index("M"))


@cache
def zones_by_place() -> dict[str, str]:
    """For each zone's city, and each country with one zone, by its lower-case name in our languages."""
    zones = {zone.rpartition("/")[2].replace("_", " "): zone for zone in get_global("zone_territories")}
    for locale in map(Locale.parse, locales.tables("language.toml")):
        zones |= {names["city"]: zone for zone, names in locale.time_zones.items() if "city" in names}
        for country, own in get_global("territory_zones").items():
            if len(own) == 1 and country in locale.territories:
                zones[locale.territories[country]] = own[0]
    return {place.lower(): zone for place, zone in zones.items() if not zone.startswith("Etc/")}
