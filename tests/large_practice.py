"""A scheduler with codes for names, and the catalogue that makes sense of it."""

import tomllib

from ivr.sandbox.rsi import seed
from ivr.sandbox.rsi.records import Location, Procedure, Provider, VisitType, opaque_id

NORTH_NUMBER, NORTH_DESK = "+15125550103", "+15125550183"
CATALOGUE = tomllib.loads("""
new_patient_after = "3 years"
closed = "March 16-17, 2026"
late_cancellation = { within = "3 days", say = "There is a 40 dollar fee." }
bring = "Bring your insurance card."
insurers.Medicaid = "Medicaid needs a referral."
visit_types = { new = ["New", "Cosmetic"], existing = ["Established", "Cosmetic"] }

[locations.NTH]
say = "North Clinic"
number = "512 555 0103"
transfer_number = "512 555 0183"

[providers]
"Omar Haddad" = { groups = "skin", gender = "male", new_patients = false }
"Leila Haddad" = { groups = ["skin", "ent"], gender = "female", ages = "12+" }
"Tess Okoro" = { groups = ["skin", "assistants"], gender = "female" }
"Ivan Petrov" = { groups = "ent", gender = "male" }

[reasons]
TBSE = { say = { en = "full skin exam", es = "examen completo de la piel" }, providers = "skin" }
"LES CHK" = { say = "mole check", providers = "skin", length = "20 min", price = "It costs 90 dollars." }
ACN = { say = "acne visit", providers = "skin", prefer = "assistants" }
"F/U 15" = { say = "follow-up", follow_up = true }
RSH = { say = "rash visit", providers = "skin" }
LN2 = { say = "wart treatment", providers = "skin" }
CERUM = { say = "ear wax removal", providers = "ent", prepare = "Use olive oil drops for three days." }
AUD = { say = "hearing test", providers = "Ivan Petrov" }
"HA EVAL" = { say = "hearing aid evaluation", providers = "Ivan Petrov" }
SIN = { say = "sinus visit", providers = "ent" }
VERT = { say = "dizziness visit", providers = "ent" }
BTX = { say = "Botox visit", providers = "skin", ages = "18+" }
EXC = { say = "surgical removal", book = "desk" }
"zz A DOCTOR BLOCK".book = "hidden"
""")


def places(*names):
    return [Location(opaque_id("loc", name), name, seed.MUELLER.address, "5125550191") for name in names]


def procedures(names):
    return tuple(Procedure(opaque_id("prc", name), name) for name in names)


def provider(name, where, reasons):
    """At each place in turn, a day at a time."""
    days = {day: where[day % len(where)] for day in seed.WEEKDAYS}
    return Provider(opaque_id("prv", name), name, days, reasons)


def stock(rsi):
    north, south = rsi.locations = places("NTH", "Southside")
    every, cosmetic = procedures(CATALOGUE["reasons"]), procedures(["BTX"])
    medical = tuple(each for each in every if each not in cosmetic)
    rsi.providers = [
        provider("Omar Haddad", [south], every),
        provider("Leila Haddad", [north, south], every),
        provider("Tess Okoro", [north], every),
        provider("Ivan Petrov", [south], every),
    ]
    kinds = {"New": medical, "Established": medical, "Cosmetic": cosmetic}
    rsi.visit_types = [VisitType(opaque_id("vst", name), name, reasons) for name, reasons in kinds.items()]
    rsi.appointments = [visit for visit in rsi.appointments if visit.start < rsi.now]
