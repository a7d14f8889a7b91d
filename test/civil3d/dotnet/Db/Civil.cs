using System.Collections;
using Autodesk.AutoCAD.DatabaseServices;

// In the real program these are in an assembly of their own, which makes no difference to the binder.
namespace Autodesk.Civil.ApplicationServices
{
    public sealed class CivilDocument(Database database)
    {
        public Settings.SettingsRoot Settings { get; } = new();

        public static CivilDocument GetCivilDocument(Database database) => new(database);

        public ArrayList GetSurfaceIds() => new(database.Objects.OfType<DatabaseServices.Surface>().Select(one => one.ObjectId).ToList());
    }
}

namespace Autodesk.Civil.Settings
{
    public enum DrawingUnitType { Meters = 2 }

    public enum ImperialToMetricConversionType { InternationalFoot }

    /// <summary>It stands for each step down to the units.</summary>
    public sealed class SettingsRoot
    {
        public SettingsRoot DrawingSettings => this;

        public SettingsRoot UnitZoneSettings => this;

        public DrawingUnitType DrawingUnits => DrawingUnitType.Meters;

        public ImperialToMetricConversionType ImperialToMetricConversion => default;

        public string CoordinateSystemCode => ".";
    }
}
