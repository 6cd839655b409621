"""The words that give away pay, health or a legal dispute.

A list is separated by commas, and `a|b` is either word. Case, accents and a final `s` are ignored.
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
    telling="""salary, salaries, payslip, paystub, paycheck, paycheque, severance, take home pay,
    pay|wage slip|stub|raise|rise|cut|increase|grade|band|review|check, base|annual|back|gross pay,
    a|no|big|small|my|your|his|her raise, my|your|his|her pay|comp|income|promotion, merit
    increase|raise, cost of living increase|raise|adjustment,
    retention|signing|annual|performance|cash|spot|target|end bonus, sign on bonus, bonus
    amount|pool|payment|payout|number|check|letter|target, total|base comp|compensation,
    compensation package|review|statement|change|adjustment, equity|option|stock grant|award,
    restricted stock, rsu, offer letter, tax return, redundancy pay|package|payment|notice,
    performance review|evaluation|appraisal|rating, performance improvement plan, promo packet,
    disciplinary, written|final warning, laid off, made redundant, was|been|being|get|got let go,
    was|been|being|got fired, resignation letter, letter of resignation, termination of employment,
    fire|firing|sack|terminate|terminating him|her, let|letting him|her go, poor performance,
    performance|conduct concern|warning, lay off, paid less|more than him|her|me|you, underpaid,
    raise|bonus|pay will|goes go|rise|increase|up, compensation adjusted|increased, new comp,
    gehalt, gehaltserhohung, gehaltsabrechnung, jahresgehalt, lohnabrechnung, abfindung, abmahnung,
    salaire, fiche|bulletin de paie, licenciement, salario, sueldo, finiquito, stipendio, busta
    paga, salaris, loonstrook""",
    owned="""bonus, bonuses, wage, compensation, promotion to, resignation, stock option, pension,
    401k, performance issue, earnings statement, dismissal, redundancy, lohn, nomina""",
    hints="""payroll, vesting, vested, layoff, hr, human resource, per year|annum, a year, earn,
    comp, raise, promoted, promotion, termination, employment, probation, underperforming,
    overtime""",
)

HEALTH = Vocabulary(
    telling="""biopsy, biopsies, cancer, tumor, tumour, chemo, chemotherapy, radiotherapy,
    oncologist, oncology, cardiologist, neurologist, dermatologist, gynecologist, gynaecologist,
    urologist, radiologist, pediatrician, paediatrician, obstetrician, psychiatrist, psychiatric,
    psychologist, psychotherapy, therapist, physiotherapy, physical therapy, surgery, surgeries,
    surgeon, medication, antibiotic, antidepressant, insulin, mri, mammogram, colonoscopy,
    endoscopy, ultrasound, ct|pet|cat scan, x ray, ekg, ecg, lesion, malignant, metastatic,
    pregnant, pregnancy, miscarriage, abortion, ivf, fertility clinic|treatment, c section,
    diabetes, diabetic, asthma, epilepsy, leukemia, leukaemia, lymphoma, melanoma, carcinoma, hiv,
    hepatitis, pneumonia, bronchitis, arthritis, dementia, alzheimer, parkinson, sclerosis, adhd,
    autism, bipolar, schizophrenia, ptsd, migraine, concussion, hernia, appendicitis, dialysis,
    hypertension, cholesterol, thyroid, anemia, anaemia, covid, flu, strep, hospice, rehab, heart
    attack|condition|disease|failure, had|suffered a stroke, kidney stone, panic attack,
    eating|anxiety|sleep disorder, mental health|illness, blood test|work|pressure|sugar|count,
    bloodwork, lab work, tested positive, diagnosed with, hospitalized, hospitalised, icu,
    in|into|from|of|to|at the hospital, in|into hospital, intensive care, emergency room, medical
    leave|condition|record|history|treatment|procedure|reason|issue|problem|appointment, medical
    bill|certificate|test|result, health problem|condition|reason|scare, my|his|her health,
    sick|maternity|paternity|parental|disability leave, sick note, out|off|home sick,
    doctor|doctors|dr|dentist|dental appointment|appt|visit|note, to|see|saw|at the|a
    doctor|dentist, family|a medical emergency, feeling ill|unwell|sick, am|m|is|been|was
    ill|unwell, am|m|been sick, broke my|his|her, root canal, chiropractor, orthodontist, physio,
    sertraline, fluoxetine, prozac, zoloft, lexapro, xanax, adderall, metformin, ozempic, statin,
    prednisone, had a seizure|relapse, in remission, aa meeting, std|sti test, krankschreibung,
    krankgeschrieben, krankenhaus, arzttermin, blutwerte, schwanger, schwangerschaft, biopsie, arret
    maladie, medecin, hopital, grossesse, chirurgie, biopsia, embarazo, embarazada, cirugia, baja
    medica, ospedale, gravidanza, ziekenhuis, huisarts""",
    owned="""diagnosis, doctor, dentist, physician, gp, therapy, prescription, illness, symptom,
    depression, anxiety, allergy, allergies, injury, disability, addiction, burnout, meds,
    infection, counsellor, counselor, lab result, fever, arzt, befund, diagnostico""",
    hints="""health, diagnosed, hospital, clinic, medical, patient, nurse, treatment, disease, sick,
    ill, pain, scan, dose, mg, pill, prescribed, pharmacy, lung, liver, kidney, breast, knee, blood,
    chronic, benign, test result, recovering, allergic, counseling, counselling, stitches""",
)

LEGAL = Vocabulary(
    telling="""lawsuit, law suit, litigation, subpoena, subpoenaed, summons, deposition, plaintiff,
    defendant, sued, suing, to|will|may|could|might sue us|you|them|him|her|me|for,
    file|filed|filing|bring|brought suit, class action, legal action|dispute|proceeding|claim, cease
    and desist, restraining|court order, injunction, court date|hearing|case|filing, to|in court,
    small claim, employment tribunal, statement of claim, letter before action, demand letter,
    summary judgment, motion to dismiss|compel, interrogatories, opposing counsel, arbitration
    hearing|demand|award|proceeding|panel, demand for arbitration, legal hold, wrongful
    termination|dismissal, unfair dismissal, harassment, grievance, divorce, alimony, child
    custody|support, custody hearing|battle|arrangement, eviction, indicted, indictment, arrested,
    criminal charge|investigation, plea deal|bargain, dui, my lawyer|attorney|solicitor|barrister,
    high|district|superior|commercial|county court, writ petition, countersuit, counterclaim,
    settlement offer|demand|conference, without prejudice offer, breach of contract claim,
    their|his|her lawyer|solicitor threatened, klage, rechtsstreit, scheidung, gerichtstermin,
    sorgerecht, litige, mise en demeure, prud hommes, divorcio, litigio, juzgado, rechtszaak""",
    owned="""custody, affidavit, verdict, tribunal, arbitration, arbitrator, mediation, anwalt,
    avocat, abogado""",
    hints="""court, judge, dispute, settlement, settle, arbitrating, mediator, damages, breach,
    alleged, allegation, complaint, counsel, lawyer, attorney, witness, testimony, appeal, legal
    advice, fraud, discrimination, suit""",
)

MATTERS = {"pay or performance": PAY, "health": HEALTH, "a legal dispute": LEGAL}
