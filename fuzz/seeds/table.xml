<?xml version="1.0" encoding="gb2312"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ss:ID="id"><NumberFormat ss:Format="0000"/></Style><Style ss:ID="day"><NumberFormat ss:Format="Short Date"/></Style></Styles>
<Worksheet ss:Name="三月"><Table>
<Column ss:StyleID="id"/><Column ss:Index="4" ss:Hidden="1"/>
<Row><Cell><Data ss:Type="String">病案号</Data></Cell><Cell><Data ss:Type="String">手术名称</Data></Cell><Cell><Data ss:Type="String">手术日期</Data></Cell><Cell><Data ss:Type="String">天数</Data></Cell></Row>
<Row><Cell><Data ss:Type="Number">12</Data><Comment><ss:Data>批注</ss:Data></Comment></Cell><Cell ss:MergeDown="1"><Data ss:Type="String">阑尾切除术</Data></Cell><Cell ss:StyleID="day"><Data ss:Type="DateTime">2024-03-09T00:00:00.000</Data></Cell><Cell><Data ss:Type="Number">3</Data></Cell></Row>
<Row ss:Hidden="1"><Cell><Data ss:Type="Number">13</Data></Cell><Cell ss:Index="4"><Data ss:Type="Number">4.5</Data></Cell></Row>
</Table></Worksheet>
<Worksheet ss:Name="名单"><Table><Row><Cell><Data ss:Type="String">电话</Data></Cell></Row></Table>
<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel"><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>
</Workbook>
