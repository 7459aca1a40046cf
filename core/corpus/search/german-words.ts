/**
 * Common German words of health, food, science and public life, each with the English words that papers use for it.
 * Compounds that follow from their parts are left out, and so are loanwords that differ only in spelling, but for those of
 * the last lines, which are common in compounds.
 */
export const GERMAN_WORDS = `
abhängigkeit: dependence, addiction; abnehmen: weight loss; abnahme: loss, decrease; abwehr: immune, defence; ader: vein, vessel
alltag: daily, everyday; alter: age, elderly; ältere: older, elderly; altern: aging, ageing; anfall: seizure, attack
angst: anxiety, fear; ansteckung: infection, transmission; antibiotika: antibiotic; antikörper: antibody; anwendung: application, use
apfel: apple; apotheke: pharmacy; arbeit: work, occupational; arbeitslosigkeit: unemployment; armut: poverty
arthrose: osteoarthritis; arznei: drug, medication; arzneimittel: drug, medication; arzt: physician, doctor; atem: breath, respiratory
atemnot: dyspnea, dyspnoea; atemweg: airway, respiratory; atmung: breathing, respiration; auge: eye; aufmerksamkeit: attention
aufnahme: intake, uptake; ausdauer: endurance, aerobic; ausschlag: rash; auswirkung: effect, impact; auto: car, vehicle
bakterien: bacteria; ballaststoffe: fibre, fiber; bandscheibe: disc; bauch: abdominal, abdomen; bauchspeicheldrüse: pancreas, pancreatic
baum: tree; becken: pelvic; beere: berry; befragung: survey; behandlung: treatment, therapy; behinderung: disability; bein: leg
belastung: load, exposure, stress; beleuchtung: lighting; beobachtung: observation; beratung: counseling, counselling
beruf: occupation; beschwerden: symptom, complaint; betäubung: anesthesia, anaesthesia; bevölkerung: population
beweglichkeit: mobility, flexibility; bewegung: exercise, physical activity, movement; biene: bee; bier: beer; bildschirm: screen
bildung: education, formation; blase: bladder; blinddarm: appendix, appendicitis; blut: blood; blutarmut: anemia, anaemia
blutfett: lipid; bluthochdruck: hypertension, blood pressure; blutung: bleeding, hemorrhage; blutvergiftung: sepsis
blutzucker: glucose, glycemic, blood sugar; boden: soil, floor; bohne: bean; brot: bread; bruch: fracture, hernia; brust: breast, chest
darm: gut, bowel, intestinal, colorectal; darmflora: microbiota, microbiome; dauer: duration; dehnung: stretching; demenz: dementia
diät: diet; dosis: dose; dosierung: dose, dosage; druck: pressure; drüse: gland; durchblutung: blood flow, circulation
durchfall: diarrhea, diarrhoea; dürre: drought; eier: egg; eierstock: ovarian, ovary; einfluss: influence, effect; einkommen: income
einnahme: intake; einsamkeit: loneliness; eisen: iron; eiweiss: protein; ellbogen: elbow; eltern: parent; empfehlung: recommendation
empfindlichkeit: sensitivity; entspannung: relaxation; entwicklung: development; entzündung: inflammation; erbrechen: vomiting
erdnuss: peanut; ergänzung: supplement; ergebnis: result, outcome; erholung: recovery; erkältung: common cold; erkrankung: disease, disorder
ernährung: nutrition, diet, dietary; erreger: pathogen; erschöpfung: fatigue, exhaustion; erwachsene: adult; erwärmung: warming
essen: eating, food; fahrrad: bicycle, cycling; fasten: fasting; fehlgeburt: miscarriage; feinstaub: particulate; ferse: heel
fett: fat, fatty, lipid; fettleibigkeit: obesity; adipositas: obesity; fieber: fever; fisch: fish; fischöl: fish oil; fleisch: meat
fluss: river, flow; folsäure: folic acid, folate; forschung: research; fragebogen: questionnaire; frau: women, woman, female
frucht: fruit; fruchtbarkeit: fertility; früherkennung: screening; frühgeburt: preterm; frühstück: breakfast; fuss: foot, feet
galle: bile, gallbladder; garten: garden; gebärmutter: uterus, uterine; geburt: birth, delivery; gedächtnis: memory
gefahr: risk, hazard; gefäss: vessel, vascular; gehen: walking; gehirn: brain, cerebral; gehör: hearing; gelenk: joint
gemüse: vegetable; genesung: recovery; gerinnung: coagulation; geschlecht: sex, gender; geschmack: taste; geschwür: ulcer
gesicht: face, facial; gesund: healthy; gesundheit: health; getränk: beverage, drink; getreide: cereal, grain; gewalt: violence
gewebe: tissue; gewicht: weight; gicht: gout; giftig: toxic; gleichgewicht: balance; grippe: influenza; grün: green; gruppe: group
gürtelrose: zoster, shingles; haar: hair; hafer: oat; hals: neck, throat; handgelenk: wrist; harn: urine, urinary; harnsäure: uric acid
harnweg: urinary tract; häufigkeit: frequency, prevalence, incidence; haut: skin; hebamme: midwife; heilung: healing, cure
hemmer: inhibitor; herz: heart, cardiac, cardiovascular; herzinfarkt: myocardial infarction, heart attack
herzschwäche: heart failure; herzinsuffizienz: heart failure; heuschnupfen: hay fever, allergic rhinitis; hirn: brain, cerebral
hitze: heat; hoch: high; hohe: high; honig: honey; hören: hearing; hüfte: hip; hülsenfrucht: legume; hund: dog; husten: cough
impfstoff: vaccine; impfung: vaccination, vaccine; ingwer: ginger; intervallfasten: intermittent fasting; jahr: year; jod: iodine
juckreiz: itch, pruritus; jugendliche: adolescent; kaffee: coffee; kaiserschnitt: cesarean, caesarean; kakao: cocoa
kalium: potassium; kälte: cold; karies: caries; kartoffel: potato; käse: cheese; katze: cat; keuchhusten: pertussis; kiefer: jaw
kinder: child, children; kleinkind: toddler; klima: climate; klinik: hospital, clinic; knie: knee; knoblauch: garlic; knöchel: ankle
knochen: bone; knochenschwund: osteoporosis; knorpel: cartilage; koffein: caffeine; kohlenhydrate: carbohydrate; konsum: consumption, intake
kopf: head; kopfschmerz: headache; körper: body; körperlich: physical; kosten: cost; kraft: strength, resistance; krampf: cramp, spasm
krankenhaus: hospital; krankheit: disease, illness; kräuter: herb, herbal; krebs: cancer, carcinoma; kreislauf: cardiovascular, circulation
kreuzband: cruciate ligament; kreuzschmerz: low back pain; kurkuma: turmeric, curcumin; kurzsichtigkeit: myopia; lähmung: paralysis
lampe: lamp; landwirtschaft: agriculture; langzeit: long term; lärm: noise; laufen: running; leben: life; lebenserwartung: life expectancy
lebensmittel: food; lebensstil: lifestyle; leber: liver, hepatic; lehrer: teacher; leistung: performance; leitlinie: guideline
lernen: learning; lesen: reading; licht: light; linderung: relief; lösung: solution; luft: air; lunge: lung, pulmonary
lungenentzündung: pneumonia; mädchen: girl; magen: stomach, gastric; magersucht: anorexia; mahlzeit: meal; mandel: almond, tonsil
mangel: deficiency; männer: men, male; masern: measles; maus: mouse, mice; medikament: drug, medication; meer: sea, ocean, marine
mensch: human, people; messung: measurement; migräne: migraine; milch: milk, dairy; mineralstoff: mineral; mittel: drug, agent
mittelmeer: mediterranean; monat: month; morgen: morning; müdigkeit: fatigue; mund: oral, mouth; muskel: muscle; muskelkater: soreness
mutter: mother, maternal; nacht: night; nacken: neck; nährstoff: nutrient; nahrung: food, diet; nahrungsergänzung: supplement
nahrungsergänzungsmittel: supplement; narbe: scar; narkose: anesthesia, anaesthesia; nase: nose, nasal; natrium: sodium
nebenwirkung: side effect, adverse; nerv: nerve; netzhaut: retina; neugeborene: newborn, neonatal; neurodermitis: atopic dermatitis, eczema
niedrig: low; niere: kidney, renal; nuss: nut; nutzen: benefit; obst: fruit; ohr: ear; olivenöl: olive oil; operation: surgery; öl: oil
pflanze: plant; pflanzlich: plant, herbal; pflaster: patch; pflege: care, nursing; pilz: fungal, mushroom; psychisch: mental, psychological
quecksilber: mercury; radfahren: cycling; ratte: rat; rauchen: smoking; raucher: smoker; reis: rice; reizdarm: irritable bowel
rheuma: rheumatoid, rheumatic; risiko: risk; risiken: risk; rücken: back; rückenmark: spinal cord; rückfall: relapse, recurrence
saft: juice; salbe: ointment, topical; salz: salt, sodium; sauerstoff: oxygen; säugling: infant; säure: acid; schaden: harm, damage
schadstoff: pollutant; scheinmedikament: placebo; schicht: shift; schilddrüse: thyroid; schlaf: sleep; einschlafen: asleep, sleep onset
schlaflosigkeit: insomnia; schlafstörung: insomnia, sleep disorder; schlaganfall: stroke; schmerz: pain; schmerzmittel: analgesic, painkiller, nsaid
schnarchen: snoring; schnupfen: rhinitis; schokolade: chocolate; schule: school; schüler: student, pupil; schulter: shoulder
schuppenflechte: psoriasis; schutz: protection; schwangere: pregnant; schwangerschaft: pregnancy; schwellung: swelling
schwerhörigkeit: hearing loss; schwimmen: swimming; schwindel: dizziness, vertigo; sehen: vision; sehne: tendon; selen: selenium
senioren: older, elderly; senkung: reduction, lowering; sicherheit: safety; sitzen: sitting, sedentary; sodbrennen: heartburn, reflux
soja: soy; sonne: sun, solar; spaziergang: walk; speiseröhre: esophageal, oesophageal; spiegel: level; spital: hospital
sport: exercise; sportler: athlete; sprache: language, speech; spritze: injection; stadt: city, urban; stammzelle: stem cell
steifheit: stiffness; stein: stone; sterblichkeit: mortality; stillen: breastfeeding; stimmung: mood; stoffwechsel: metabolism, metabolic
störung: disorder; strahlung: radiation; strasse: street, road; strom: electricity; studie: study, trial; stuhl: stool; sturz: fall
sucht: addiction; süssstoff: sweetener; tabak: tobacco; täglich: daily; tanzen: dance; tee: tea; teilnehmer: participant; tier: animal
tod: death, mortality; training: exercise; trinken: drinking; übelkeit: nausea; übergewicht: overweight, obesity; überleben: survival
übersicht: review; übertragung: transmission; übung: exercise; ultraschall: ultrasound; umwelt: environment; unfall: accident
unfruchtbarkeit: infertility; untersuchung: examination, study; unverträglichkeit: intolerance; ursache: cause; vater: father
verbrauch: consumption, use; verbrennung: burn; verdauung: digestion; vergiftung: poisoning; vergleich: comparison; verhalten: behavior, behaviour
verhütung: contraception; verkehr: traffic, transport; verletzung: injury; verlust: loss; verschmutzung: pollution; versorgung: care
verstopfung: constipation; versuch: trial, experiment; verträglichkeit: tolerability; verzehr: consumption, intake; viren: virus, viral
vogel: bird; vollkorn: whole grain; vorbeugung: prevention; vorhofflimmern: atrial fibrillation; vorsorge: screening, prevention
wachstum: growth; wald: forest; wandel: change; wärme: heat; wasser: water; wechseljahre: menopause; wein: wine; weizen: wheat
wirbelsäule: spine, spinal; wirksamkeit: efficacy, effectiveness; wirkstoff: drug, agent; wirkung: effect; wirtschaft: economy
woche: week; wohlbefinden: wellbeing, well being; wohnen: housing; wunde: wound; zahn: tooth, teeth, dental; zahnfleisch: gingival, periodontal
zecke: tick; zeit: time; zelle: cell; zigarette: cigarette; zimt: cinnamon; zink: zinc; zucker: sugar, glucose; zuckerkrankheit: diabetes
zunahme: gain, increase; zusammenhang: association; zwilling: twin; zyklus: cycle
aktivität: activity; allergie: allergy; analyse: analysis; cholesterin: cholesterol; chirurgie: surgery; dichte: density; extrakt: extract
faktor: factor; frequenz: frequency, rate; funktion: function; hormon: hormone; immun: immune; infektion: infection; insuffizienz: failure, insufficiency
insulin: insulin; intoleranz: intolerance; karzinom: carcinoma, cancer; kontrolle: control; medizin: medicine; präparat: supplement, preparation
programm: program, programme; prothese: prosthesis, arthroplasty, replacement; qualität: quality; resistenz: resistance; syndrom: syndrome
system: system; therapie: therapy; toleranz: tolerance; vitamin: vitamin; werte: level, value
`;

/** The small words of a German question, which a paper need not have. */
export const GERMAN_FILLERS = `
als am an auf aus bei beim bringt das dem den der des die durch ein eine einem einen einer es für gegen gibt hat helfen hilft im in ist
kann können man mit nach oder ohne sich sind über um und vom von vor was welche wie wirken wirkt zu zum zur
`;
