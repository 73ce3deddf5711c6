-- A made-up save with the columns of AuroraDB.db that matter. Columns have no types, so values keep the ones given.
CREATE TABLE FCT_Game (GameID, GameName, GameTime, StartYear, LastGrowthTime, MinConstructionPeriod, OneSecondSubPulse, OrbitalMotion, OrbitalMotionAst);
INSERT INTO FCT_Game VALUES (7, 'Campaign', 10000000.0, 2025, 10000000.0, 430000, 0, 1, 0);

CREATE TABLE FCT_Increments (IncrementID, GameID, GameTime, Length);
INSERT INTO FCT_Increments VALUES (2, 7, 10000000, 86400), (1, 7, 9913600, 5);

CREATE TABLE FCT_Race (RaceID, GameID, RaceName, NPR, chkWaypoint);
INSERT INTO FCT_Race VALUES (1, 7, 'Terrans', 0, 1), (2, 7, 'Secret Swarm', 1, 1);

CREATE TABLE FCT_System (SystemID, GameID);
INSERT INTO FCT_System VALUES (1, 7), (2, 7);

CREATE TABLE FCT_RaceSysSurvey (GameID, RaceID, SystemID, Name);
INSERT INTO FCT_RaceSysSurvey VALUES (7, 1, 1, 'Sol'), (7, 2, 1, 'Secret Hunting Ground'), (7, 2, 2, 'Secret Nest');

CREATE TABLE FCT_Star (StarID, GameID, SystemID, Xcor, Ycor);
INSERT INTO FCT_Star VALUES (1, 7, 1, 0, 0), (2, 7, 2, 0, 0);

-- Earth turns a quarter of its orbit in five days.
CREATE TABLE FCT_SystemBody (SystemBodyID, GameID, SystemID, StarID, Name, BodyClass, ParentBodyID, Xcor, Ycor, OrbitalDistance, Bearing, Year,
    Eccentricity DEFAULT 0, EccentricityDirection DEFAULT 0, Radius, ParentBodyType DEFAULT 0, TrojanAsteroid DEFAULT 0, FixedBody DEFAULT 0, FixedBodyParentID DEFAULT 0);
INSERT INTO FCT_SystemBody (SystemBodyID, GameID, SystemID, StarID, Name, BodyClass, ParentBodyID, Xcor, Ycor, OrbitalDistance, Bearing, Year) VALUES
    (10, 7, 1, 1, 'Sol III', 1, 1, 149600000, 0, 1, 90, 480),
    (11, 7, 1, 1, 'Sol IV', 1, 1, 0, 299200000, 2, 180, 24000),
    (20, 7, 2, 2, 'Secret Planet', 1, 2, 149600000, 0, 1, 90, 8760);

CREATE TABLE FCT_SystemBodyName (GameID, RaceID, SystemBodyID, Name);
INSERT INTO FCT_SystemBodyName VALUES (7, 1, 10, 'Earth'), (7, 2, 10, 'Secret Larder');

CREATE TABLE FCT_Population (PopulationID, GameID, RaceID, PopName, SystemID, SystemBodyID, MassDriverDest, PurchaseCivilianMinerals,
    Duranium, Neutronium, Corbomite, Tritanium, Boronide, Mercassium, Vendarite, Sorium, Uridium, Corundium, Gallicite,
    ReserveDuranium, ReserveNeutronium, ReserveCorbomite, ReserveTritanium, ReserveBoronide, ReserveMercassium, ReserveVendarite, ReserveSorium, ReserveUridium, ReserveCorundium, ReserveGallicite);
INSERT INTO FCT_Population (PopulationID, GameID, RaceID, PopName, SystemID, SystemBodyID, MassDriverDest, PurchaseCivilianMinerals, Duranium, ReserveDuranium) VALUES
    (100, 7, 1, 'Earth', 1, 10, 0, 0, 5000, 0),
    (101, 7, 1, 'Mars', 1, 11, 100, 0, 150.1, 100),
    (200, 7, 2, 'Secret Hive', 2, 20, 0, 0, 9, 0);

CREATE TABLE FCT_PopulationInstallations (GameID, PopID, PlanetaryInstallationID, Amount);
INSERT INTO FCT_PopulationInstallations VALUES (7, 100, 24, 1), (7, 101, 24, 2.5), (7, 101, 7, 40), (7, 200, 24, 1);

CREATE TABLE FCT_MassDriverPackets (PacketID, GameID, RaceID, SysID, DestID, TotalSize, Speed, Xcor, Ycor, LastXcor, LastYcor, IncrementStartX, IncrementStartY,
    Duranium, Neutronium, Corbomite, Tritanium, Boronide, Mercassium, Vendarite, Sorium, Uridium, Corundium, Gallicite);
INSERT INTO FCT_MassDriverPackets (PacketID, GameID, RaceID, SysID, DestID, TotalSize, Speed, Xcor, Ycor, Duranium) VALUES
    (1, 7, 1, 1, 100, 50, 1000, 149600000, 3000000, 50),
    (2, 7, 1, 1, 100, 50, 1000.0, 749600000, 0, 50),
    (3, 7, 2, 2, 200, 50, 1000, 0, 5, 50);

CREATE TABLE FCT_Waypoint (WaypointID, GameID, RaceID, SystemID, OrbitBodyID, CreationTime, Xcor, Ycor, Number, WaypointType, Name, JumpPointID, FleetID);
INSERT INTO FCT_Waypoint VALUES
    (1, 7, 1, 1, 10, 0, 149600000, 0, 1, 0, '', 0, 0),
    (2, 7, 1, 1, 0, 3088000.0, 5, 5, 2, 1, NULL, 0, 0),
    (3, 7, 1, 1, 0, 0, 6, 6, 3, 10, 'Alpha Waypoint', 0, 50),
    (4, 7, 2, 1, 0, 0, 7, 7, 1, 2, 'Secret Ambush', 0, 0);

CREATE TABLE FCT_Fleet (FleetID, GameID, FleetName, RaceID, SystemID, Xcor, Ycor, Speed, OrbitBodyID);
INSERT INTO FCT_Fleet VALUES (50, 7, 'Alpha', 1, 1, 9, 9, 1000, 0), (60, 7, 'Secret Fleet', 2, 1, 9, 9, 1000.5, 0);

CREATE TABLE FCT_MoveOrders (MoveOrderID, GameID, RaceID, FleetID, MoveOrder, MoveActionID, StartSystemID, DestinationType, DestinationID);
INSERT INTO FCT_MoveOrders VALUES (1, 7, 1, 50, 1, 2, 1, 2, 2), (2, 7, 1, 50, 2, 2, 1, 5, 3), (3, 7, 2, 60, 1, 2, 1, 5, 999);
