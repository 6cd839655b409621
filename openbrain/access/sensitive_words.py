"""The words that give away pay, health or a legal dispute.

A list is separated by commas, and `a|b` is either word. Case, accents and a final `s` are ignored.
`#` is a sum of money or a percentage.
"""

from typing import NamedTuple


class Vocabulary(NamedTuple):
    telling: str
    """Enough by itself, in a short text that a person wrote."""
    owned: str
    """Enough when it is somebody's, as in "your bonus", in a title, or with one hint."""
    hints: str
    """Three different ones are enough."""


PAY = Vocabulary(
    telling="""salary, salaries, payslip, paystub, paycheck, paycheque, severance, take home
    pay, pay|wage slip|stub|raise|rise|cut|increase|grade|band|review|check,
    base|annual|back|gross pay, a|no|big|small|my|your|his|her raise, my|your|his|her
    pay|comp|income|promotion, merit increase|raise, cost of living increase|raise|adjustment,
    retention|signing|annual|performance|cash|spot|target|end bonus, sign on bonus, bonus
    amount|pool|payment|payout|number|check|letter|target, total|base comp|compensation,
    compensation package|review|statement|change|adjustment, equity|option|stock grant|award,
    restricted stock, rsu, offer letter, tax return, redundancy pay|package|payment|notice,
    performance review|evaluation|appraisal|rating, performance improvement plan, promo packet,
    disciplinary, written|final warning, laid off, made redundant, was|been|being|get|got let
    go, was|been|being|got fired, resignation letter, letter of resignation, termination of
    employment, fire|firing|sack|terminate|terminating him|her, let|letting him|her go, poor
    performance, performance|conduct concern|warning, lay off, paid less|more than
    him|her|me|you, underpaid, raise|bonus|pay will|goes go|rise|increase|up, compensation
    adjusted|increased, new comp, gehalt, gehaltserhohung, gehaltsabrechnung, jahresgehalt,
    lohnabrechnung, abfindung, abmahnung, salaire, fiche|bulletin de paie, licenciement,
    salario, sueldo, finiquito, stipendio, busta paga, salaris, loonstrook, my|your|his|her take
    home, net|holiday|sick|severance pay, pay advice|statement|scale|bump, advance on
    my|his|her, month|week wages, wage garnishment, garnishment, p45, p60, total reward, target
    incentive, equity refresh, refresher grant, on target earnings, ote, comp
    band|review|cycle|plan|change|adjustment|letter, merit cycle|pool|budget, compa ratio, off
    cycle raise|increase|adjustment|promotion, commission statement|check|cheque|payout,
    quota|your|his|her attainment, # base|bonus|raise|severance, # sign on, base|bonus|raise
    to|at #, new base is, bring|bump|move|take|put you|him|her to|at #, bump|bring you|him|her
    up to #, he|she|i makes|make|earns|earn #, she|he on #, pay|paying him|her #,
    exceeds|meets|met most|all|some expectations, on a|his|her pip, performance
    plan|concern|conversation, calibration session|rating|note, your|his|her|my
    role|position|job is|was|be eliminated|affected|redundant, your|his|her|my role|position|job
    has been eliminated, at risk of redundancy, reduction in force, lost|lose|losing my|his|her
    job, separation|compromise agreement, exit|separation package, garden|gardening leave,
    demoted, demotion, furloughed, gross misconduct, manage|managing|managed him|her out,
    gehaltsanpassung, lohnerhohung, arbeitszeugnis, augmentation de salaire, aumento de sueldo,
    despido""",
    owned="""bonus, bonuses, wage, compensation, promotion to, resignation, stock option,
    pension, 401k, performance issue, earnings statement, dismissal, redundancy, lohn, nomina,
    payout, w 2, w2, new base, underperformance, below|exceeds expectations, cobra""",
    hints="""payroll, vesting, vested, layoff, hr, human resource, per year|annum, a year, earn,
    comp, raise, promoted, promotion, termination, employment, probation, underperforming,
    overtime, midpoint, off cycle, calibration, attainment, restructuring, your|his|her role,
    recruiter, merit, workday, withholding, between us""",
)

HEALTH = Vocabulary(
    telling="""biopsy, biopsies, cancer, tumor, tumour, chemo, chemotherapy, radiotherapy,
    oncologist, oncology, cardiologist, neurologist, dermatologist, gynecologist, gynaecologist,
    urologist, radiologist, pediatrician, paediatrician, obstetrician, psychiatrist,
    psychiatric, psychologist, psychotherapy, therapist, physiotherapy, physical therapy,
    surgery, surgeries, surgeon, medication, antibiotic, antidepressant, insulin, mri,
    mammogram, colonoscopy, endoscopy, ultrasound, ct|pet|cat scan, x ray, ekg, ecg, lesion,
    malignant, metastatic, pregnant, pregnancy, miscarriage, abortion, ivf, fertility
    clinic|treatment, c section, diabetes, diabetic, asthma, epilepsy, leukemia, leukaemia,
    lymphoma, melanoma, carcinoma, hiv, hepatitis, pneumonia, bronchitis, arthritis, dementia,
    alzheimer, parkinson, sclerosis, adhd, autism, bipolar, schizophrenia, ptsd, migraine,
    concussion, hernia, appendicitis, dialysis, hypertension, cholesterol, thyroid, anemia,
    anaemia, covid, flu, strep, hospice, rehab, heart attack|condition|disease|failure,
    had|suffered a stroke, kidney stone, panic attack, eating|anxiety|sleep disorder, mental
    health|illness, blood test|work|pressure|sugar|count, bloodwork, lab work, tested positive,
    diagnosed with, hospitalized, hospitalised, icu, in|into|from|of|to|at the hospital, in|into
    hospital, intensive care, emergency room, medical
    leave|condition|record|history|treatment|procedure|reason|issue|problem|appointment, medical
    bill|certificate|test|result, health problem|condition|reason|scare, my|his|her health,
    sick|maternity|paternity|parental|disability leave, sick note, out|off|home sick,
    doctor|doctors|dr|dentist|dental appointment|appt|visit|note, to|see|saw|at the|a
    doctor|dentist, family|a medical emergency, feeling ill|unwell|sick, am|m|is|been|was
    ill|unwell, am|m|been sick, broke my|his|her, root canal, chiropractor, orthodontist,
    physio, sertraline, fluoxetine, prozac, zoloft, lexapro, xanax, adderall, metformin,
    ozempic, statin, prednisone, had a seizure|relapse, in remission, aa meeting, std|sti test,
    krankschreibung, krankgeschrieben, krankenhaus, arzttermin, blutwerte, schwanger,
    schwangerschaft, biopsie, arret maladie, medecin, hopital, grossesse, chirurgie, biopsia,
    embarazo, embarazada, cirugia, baja medica, ospedale, gravidanza, ziekenhuis, huisarts,
    cardiology, neurology, dermatology, gynecology, gynaecology, urology, radiology, psychiatry,
    obgyn, ob gyn, midwife, endocrinologist, gastroenterologist, rheumatologist, orthopedist,
    physiotherapist, mychart, patient portal, explanation of benefits, urgent care, ambulance,
    to|in|at the er, eeg, a1c, pap smear, pathology report, stool|urine sample, anesthesia,
    anaesthetic, anaesthesia, mastectomy, hysterectomy, vasectomy, appendectomy, knee|hip
    replacement, kidney|liver|heart|marrow transplant, pacemaker, stent, crutches, inhaler,
    epipen, painkiller, palliative, terminally ill, aneurysm, sepsis, shingles, crohn, colitis,
    lupus, endometriosis, fibromyalgia, menopause, sciatica, slipped|herniated disc, blood clot,
    chest pain, food poisoning, stomach bug, lost the|our|her|my baby, expecting a baby, having
    a baby, miscarried, stillbirth, stillborn, trimester, morning sickness, postpartum,
    postnatal, prenatal, weeks along, embryo, egg freezing|retrieval, my|his|her drinking,
    alcoholic, alcoholism, sobriety, days|months|years sober, overdose, overdosed, suicide,
    suicidal, self harm, anorexia, bulimia, ocd, insomnia, nervous|mental breakdown,
    am|m|been|feeling depressed, in|started|couples therapy, therapy|counseling|counselling
    session|appointment, signed me|him|her off, signed off sick, fit note, fmla, term
    disability, reasonable accommodation, occupational health, call|called|calling in sick, sick
    day, my|his|her operation|dose|stitches|transplant, escitalopram, citalopram, wellbutrin,
    ritalin, wegovy, amoxicillin, levothyroxine, warfarin, depresion, enfermedad, quimioterapia,
    el|al medico, krankmeldung, psychotherapie, reha, fausse couche, chimio""",
    owned="""diagnosis, doctor, dentist, physician, gp, therapy, prescription, illness, symptom,
    depression, anxiety, allergy, allergies, injury, disability, addiction, burnout, meds,
    infection, counsellor, counselor, lab result, fever, arzt, befund, diagnostico, infusion,
    seizure, relapse, specialist appointment, refill, fracture, vaccination, checkup""",
    hints="""health, diagnosed, hospital, clinic, medical, patient, nurse, treatment, disease,
    sick, ill, pain, scan, dose, mg, pill, prescribed, pharmacy, lung, liver, kidney, breast,
    knee, blood, chronic, benign, test result, recovering, allergic, counseling, counselling,
    stitches, dr, appointment with, specialist, swollen, nausea, dizzy, bleeding, fasting, side
    effect, in bed""",
)

LEGAL = Vocabulary(
    telling="""lawsuit, law suit, litigation, subpoena, subpoenaed, summons, deposition,
    plaintiff, defendant, sued, suing, to|will|may|could|might sue us|you|them|him|her|me|for,
    file|filed|filing|bring|brought suit, class action, legal action|dispute|proceeding|claim,
    cease and desist, restraining|court order, injunction, court date|hearing|case|filing, to|in
    court, small claim, employment tribunal, statement of claim, letter before action, demand
    letter, summary judgment, motion to dismiss|compel, interrogatories, opposing counsel,
    arbitration hearing|demand|award|proceeding|panel, demand for arbitration, legal hold,
    wrongful termination|dismissal, unfair dismissal, harassment, grievance, divorce, alimony,
    child custody|support, custody hearing|battle|arrangement, eviction, indicted, indictment,
    arrested, criminal charge|investigation, plea deal|bargain, dui, my
    lawyer|attorney|solicitor|barrister, high|district|superior|commercial|county court, writ
    petition, countersuit, counterclaim, settlement offer|demand|conference, without prejudice
    offer, breach of contract claim, their|his|her lawyer|solicitor threatened, klage,
    rechtsstreit, scheidung, gerichtstermin, sorgerecht, litige, mise en demeure, prud hommes,
    divorcio, litigio, juzgado, rechtszaak, issue|issuing|issued|commence|court proceedings,
    full and final settlement, admission of liability, under oath, witness statement, sworn
    statement|testimony, process server, been|got|was|were served papers,
    threatening|threatened|threatens legal, pre action, do not delete|destroy any
    document|record|mail|email, litigation|document hold, preservation notice|letter, preserve
    all document|record, notice to quit|vacate, evicted, foreclosure, bailiff, a|mechanic lien
    on, default judgment|judgement, contempt of court, family|magistrates|crown court, court
    appearance|summons|paper, eeoc, acas, constructive dismissal, whistleblower, hostile work
    environment, formal|hr|discrimination complaint, workplace|hr|misconduct investigation,
    discrimination|retaliation|injury claim|charge, infringement claim|notice|letter, infringes
    our|their|my, malpractice claim|suit, defamation, libel, spousal support|maintenance,
    visitation, contest|contesting|challenge|challenging the|his|her will, arraignment,
    prosecutor, on bail, parole, felony, misdemeanor, plead|pleaded|pled guilty, police
    report|interview, search warrant, abmahnschreiben, mahnbescheid, arbeitsgericht,
    amtsgericht, strafanzeige, assignation, huissier, demanda judicial, denuncia""",
    owned="""custody, affidavit, verdict, tribunal, arbitration, arbitrator, mediation, anwalt,
    avocat, abogado, without prejudice, solicitor, barrister, retaliation, alleging, mediator""",
    hints="""court, judge, dispute, settlement, settle, arbitrating, damages, breach, alleged,
    allegation, complaint, counsel, lawyer, attorney, witness, testimony, appeal, legal advice,
    fraud, discrimination, suit, hearing, jury, proceeding, threatening, threatened, contesting,
    infringement, investigator, former employee, my|our client, liable""",
)

HARMLESS = """chain of custody, arbitration clause|provision, cancer research|society|charity,
    tree surgeon|surgery, flu shot|jab|season, covid policy|era, compensation for delay|damage,
    bonus episode|mile|point|track|content|round|question, performance review of the, harassment
    training|policy, grievance policy|procedure, non alcoholic, my|your|his|her take home
    test|exercise|assignment"""
"""Phrases that hold one of those words and tell of nobody."""

MATTERS = {"pay or performance": PAY, "health": HEALTH, "a legal dispute": LEGAL}
