"""The made-up practice's catalogue, as its manager would write it in practice.toml."""

import tomllib

CATALOGUE = tomllib.loads("""
late_cancellation.within = "24 hours"
late_cancellation.say = { en = "There is a 25 dollar fee.", es = "Hay un cargo de 25 dólares." }
bring = { en = "Please bring your insurance card.", es = "Por favor traiga su tarjeta del seguro." }

[locations]
"Mueller Office".say = { en = "Mueller Office", es = "la oficina de Mueller" }
"Downtown Clinic".say = { en = "Downtown Clinic", es = "la clínica del centro" }

[providers]
"Priya Raman" = { groups = ["skin", "ears"], gender = "female" }
"Jane Smith" = { groups = ["skin", "ears"], gender = "female" }
"Marcus Smith" = { groups = ["skin", "ears", "assistants"], gender = "male" }
"Dr. Bob" = { groups = "ears", gender = "male", say = { en = "Dr. Bob", es = "el doctor Bob" } }

[reasons]
"Mole Check" = { say = { en = "mole check", es = "revisión de un lunar" }, providers = "skin" }
Acne = { say = { en = "acne visit", es = "consulta de acné" }, providers = "skin" }
Rash = { say = { en = "rash visit", es = "consulta por sarpullido" }, providers = "skin" }
"Ear Pain".say = { en = "ear pain visit", es = "consulta por dolor de oído" }
"Ear Wax Removal".say = { en = "ear wax removal", es = "limpieza de oídos" }
"Hearing Test".say = { en = "hearing test", es = "prueba de audición" }
Follow-up = { say = { en = "follow-up", es = "seguimiento" }, follow_up = true }

[reasons."Full Skin Exam"]
say = { en = "full skin exam", es = "examen completo de la piel" }
providers = "skin"
length = "30 minutes"
prepare = { en = "Please come without makeup.", es = "Por favor venga sin maquillaje." }
""")
